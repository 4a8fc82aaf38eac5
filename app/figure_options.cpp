#include "app/figure_options.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"
#include "ui/features/export/figure_files.h"

#include <QApplication>

#include <spdlog/spdlog.h>

#include <algorithm>
#include <clocale>

namespace bouncescope {
namespace {

QSize parseFigureSize(const std::string& text) {
    const std::string spelling = lowered(text);
    const auto sides = split(spelling, 'x');
    const auto width = tryCount(sides.front());
    const auto height = tryCount(sides.back());
    if (sides.size() != 2 || !width || !height) {
        throw InputError("--size", 0, "expected WIDTHxHEIGHT, such as 1280x720, not " + inQuotes(text));
    }
    // The style refuses one that is too large.
    const auto side = [](std::uint64_t pixels) {
        return static_cast<int>(std::min<std::uint64_t>(pixels, FigureStyle::longestSide + 1));
    };
    return {side(*width), side(*height)};
}

} // namespace

CLI::Option* FigureOptions::addTo(CLI::App& command, const std::string& outputHelp) {
    CLI::Option* output = command.add_option("-o,--output", output_, outputHelp)->type_name("FILE");
    const auto add = [&](const std::string& name, auto& value, const std::string& type,
                         const std::string& help) {
        return command.add_option(name, value, help)->type_name(type)->needs(output);
    };
    add("--size", size_, "WxH", "The figure's size in pixels of 1/96 inch");
    add("--scale", style_.scale, "N", "Multiply the pixels of a PNG, GIF or WebM");
    add("--theme", theme_, "NAME", "The colours; light by default")->check(CLI::IsMember({"light", "dark"}));
    add("--x-min", style_.x.minimum, "VALUE", "Fix the start of the x axis, with its unit: 2ms, 1GiB");
    add("--x-max", style_.x.maximum, "VALUE", "Fix the end of the x axis");
    add("--y-min", style_.y.minimum, "VALUE", "Fix the bottom of the y axis");
    add("--y-max", style_.y.maximum, "VALUE", "Fix the top of the y axis");
    return output;
}

FigureStyle FigureOptions::style() const {
    FigureStyle chosen = style_;
    chosen.theme = theme_ == "dark" ? &Theme::dark() : &Theme::light();
    chosen.size = size_.empty() ? std::nullopt : std::optional{parseFigureSize(size_)};
    static_cast<void>(chosen.checkedSize(FigureStyle::smallest));
    return chosen;
}

void FigureOptions::write(Chart chart, OutputFile& file, std::shared_ptr<const Scenario> embedded) const {
    const auto application = startOffscreen();
    writeChart(std::move(chart), file, style(), std::move(embedded));
}

std::shared_ptr<QApplication> startOffscreen() {
    if (QCoreApplication::instance() != nullptr) {
        return nullptr;
    }
    // A desktop's settings must neither ask for a display nor change the picture.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* variable : {"QT_QPA_PLATFORMTHEME", "QT_STYLE_OVERRIDE", "QT_SCALE_FACTOR",
                                 "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI"}) {
        qunsetenv(variable);
    }
    QApplication::setDesktopSettingsAware(false);
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
        spdlog::log(type == QtFatalMsg ? spdlog::level::err : spdlog::level::debug, "Qt: {}",
                    message.toStdString());
    });
    // Qt keeps both for as long as it runs.
    static int count = 1;
    static std::string name = "bouncescope";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    auto application = std::make_shared<QApplication>(count, arguments.data());
    std::setlocale(LC_NUMERIC, "C");
    return application;
}

} // namespace bouncescope
