#include "ui/window/file_handler.h"

#include "core/base/output_file.h"
#include "core/run/scenario/scenario_file.h"
#include "core/sources/trace/trace_file.h"
#include "ui/kit/widgets/notice_bar.h"
#include "ui/session/embedded_scenario.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QMessageBox>

#include <algorithm>

namespace bouncescope {
namespace {

bool isBuiltInName(const std::string& name) {
    const auto names = builtInScenarioNames();
    return std::ranges::find(names, name) != names.end();
}

} // namespace

Scenario scenarioForWindow(const std::string& nameOrPath) {
    Scenario scenario = loadScenario(nameOrPath);
    scenario.loop = scenario.loop || nameOrPath == builtInScenarioNames().front();
    return scenario;
}

FileHandler::FileHandler(Session& session, NoticeBar& notices, QWidget& window)
    : session_(session), notices_(notices), window_(window) {}

void FileHandler::addOpener(Opener opener) {
    openers_.push_back(std::move(opener));
}

bool FileHandler::open(const QString& nameOrPath) {
    const bool hadUnsavedWork = session_.experiment.isModified();
    try {
        openOrThrow(nameOrPath);
    } catch (const std::exception& error) {
        notices_.showError(QString::fromUtf8(error.what()));
        return false;
    }
    notices_.clearError();
    if (hadUnsavedWork && !session_.experiment.isModified()) {
        notices_.showRemark(tr("The experiment before this one was not saved. Ctrl+Z brings it back."));
    }
    return true;
}

void FileHandler::openOrThrow(const QString& nameOrPath, const std::function<void(Scenario&)>& adjust) {
    const std::string name = nameOrPath.toStdString();
    const bool isFile = !isBuiltInName(name) && QFileInfo(nameOrPath).isFile();
    if ((isFile || isBuiltInTrace(name)) &&
        std::ranges::any_of(openers_, [&](const Opener& opener) { return opener.open(nameOrPath); })) {
        return;
    }
    Scenario scenario = isPicture(name) ? scenarioInPicture(name) : scenarioForWindow(name);
    // Saving must never write over a picture.
    const QString path = isFile && !isPicture(name) ? QFileInfo(nameOrPath).absoluteFilePath() : QString();
    if (adjust) {
        adjust(scenario);
    }
    session_.experiment.open(std::move(scenario), path);
    session_.playback.play();
}

bool FileHandler::saveTo(const QString& path) {
    try {
        writeFile(path.toStdString(), toToml(session_.editor.scenarioToSave()));
    } catch (const std::exception& error) {
        notices_.showError(QString::fromUtf8(error.what()));
        return false;
    }
    notices_.clearError();
    session_.experiment.markSaved(path);
    emit saved(path);
    return true;
}

void FileHandler::chooseAndOpen() {
    QStringList filters{tr("All files (*)"), tr("Scenarios (*.toml)"), tr("Exported pictures (*.png *.svg)")};
    for (const Opener& opener : openers_) {
        filters << opener.filter;
    }
    const QString folder = QFileInfo(session_.experiment.path()).path();
    if (const QString path = QFileDialog::getOpenFileName(&window_, tr("Open"), folder, filters.join(";;"));
        !path.isEmpty()) {
        open(path);
    }
}

bool FileHandler::save() {
    return session_.experiment.path().isEmpty() ? saveAs() : saveTo(session_.experiment.path());
}

bool FileHandler::saveAs() {
    // The file ends at the playhead, which must not run on behind the dialog.
    session_.playback.pause();
    QFileDialog dialog(&window_, tr("Save the experiment"), {}, tr("Scenarios (*.toml)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("toml");
    dialog.selectFile(session_.experiment.path().isEmpty() ? "experiment.toml" : session_.experiment.path());
    return dialog.exec() == QDialog::Accepted && saveTo(dialog.selectedFiles().front());
}

bool FileHandler::confirmClose() {
    Experiment& experiment = session_.experiment;
    if (experiment.hasUnsavedWorkAside() || experiment.unsavedWorkBehind() != nullptr) {
        experiment.takeBack();
    }
    while (experiment.isModified() || experiment.unsavedWorkBehind() != nullptr) {
        if (!experiment.isModified()) {
            // Back to the last state of that work, which the question then shows.
            for (const Scenario* unsaved = experiment.unsavedWorkBehind();
                 experiment.scenario() != unsaved;) {
                experiment.undo();
            }
        }
        session_.playback.pause();
        QMessageBox question(QMessageBox::NoIcon, tr("Save the experiment?"),
                             tr("“%1” has changes that are not saved.").arg(experiment.title()),
                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
        question.setTextFormat(Qt::PlainText);
        if (const int answer = question.exec(); answer != QMessageBox::Save || !save()) {
            return answer == QMessageBox::Discard;
        }
    }
    return true;
}

} // namespace bouncescope
