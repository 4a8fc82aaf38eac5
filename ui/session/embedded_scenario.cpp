#include "ui/session/embedded_scenario.h"

#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/output/files/markup.h"
#include "core/run/scenario/scenario_end.h"
#include "core/run/scenario/scenario_file.h"
#include "ui/kit/theme/theme.h"

#include <QFile>
#include <QFileInfo>
#include <QImage>
#include <QImageReader>
#include <QXmlStreamReader>

#include <fcntl.h>

#include <cerrno>
#include <filesystem>

namespace bouncescope {
namespace {

constexpr const char* pngScenarioKey = "bouncescope-scenario";
constexpr const char* svgScenarioNamespace = "urn:bouncescope:scenario";

std::string scenarioInPng(QFile& file) {
    return QByteArray::fromBase64(QImageReader(&file, "png").text(pngScenarioKey).toLatin1()).toStdString();
}

std::string scenarioInSvg(QFile& file) {
    QXmlStreamReader reader(&file);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement &&
            reader.namespaceUri() == QLatin1String(svgScenarioNamespace)) {
            const QString text = reader.readElementText();
            return reader.hasError() ? "" : text.toStdString();
        }
    }
    return {};
}

} // namespace

void embedScenario(QImage& image, const Scenario& scenario) {
    // Qt folds the white space in a PNG's text, which would break TOML.
    image.setText(pngScenarioKey,
                  QString::fromLatin1(QByteArray::fromStdString(toToml(withAnEnd(scenario))).toBase64()));
}

std::string scenarioMetadata(const Scenario& scenario) {
    return "<metadata><scenario xmlns=\"" + std::string(svgScenarioNamespace) + "\">" +
           escapedMarkup(toToml(withAnEnd(scenario))) + "</scenario></metadata>\n";
}

bool isPicture(const std::string& path) {
    const QString extension = QFileInfo(toQt(path)).suffix().toLower();
    return extension == "png" || extension == "svg";
}

Scenario scenarioInPicture(const std::string& path) {
    // Qt cannot name a file whose name is not UTF-8.
    const Descriptor opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!opened) {
        throw InputError(path, 0, std::generic_category().message(errno));
    }
    QFile file;
    if (!std::filesystem::is_regular_file(path) || !file.open(opened.number(), QIODevice::ReadOnly)) {
        throw InputError(path, 0, "a picture must be a regular file");
    }
    if (static_cast<std::uint64_t>(file.size()) > largestPictureFile.count()) {
        throw InputError(path, 0, "a picture may be at most " + formatBytes(largestPictureFile));
    }
    const std::string toml = file.peek(4) == "\x89PNG" ? scenarioInPng(file) : scenarioInSvg(file);
    if (toml.empty()) {
        throw InputError(path, 0,
                         "this picture holds no scenario; only a PNG or SVG of a simulation that bouncescope "
                         "exported does, and editing it can drop that");
    }
    if (toml.size() > largestScenarioFile.count()) {
        throw InputError(path, 0, "a scenario may be at most " + formatBytes(largestScenarioFile));
    }
    return parseScenario(toml, path);
}

} // namespace bouncescope
