#include "ui/window/draft_keeper.h"

#include "core/base/output_file.h"
#include "core/run/scenario/scenario_file.h"
#include "ui/kit/widgets/notice_bar.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

#include <utility>

namespace bouncescope {

DraftKeeper::DraftKeeper(Session& session, NoticeBar& notices, const QString& folder)
    : session_(session), notices_(notices), folder_(folder),
      path_(QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + ".toml")),
      lock_(path_ + ".lock") {
    // A burst of edits makes one write.
    delay_.setSingleShot(true);
    delay_.setInterval(200);
    connect(&delay_, &QTimer::timeout, this, &DraftKeeper::write);
    connect(&session.experiment, &Experiment::aboutToBeSetAside, this, &DraftKeeper::write);
    connect(&session.experiment, &Experiment::stateChanged, this, [this] {
        if (!delay_.isActive()) {
            delay_.start();
        }
    });
}

void DraftKeeper::offerLeftover() {
    for (const QFileInfo& draft : QDir(folder_).entryInfoList({"*.toml"}, QDir::Files, QDir::Time)) {
        QLockFile theirs(draft.filePath() + ".lock");
        theirs.setStaleLockTime(0);
        if (theirs.tryLock()) {
            const QString path = draft.filePath();
            notices_.showRemark(tr("An experiment from %1 was not saved.")
                                    .arg(draft.lastModified().toString("d MMMM, hh:mm")),
                                {{tr("Restore"), [this, path] { restore(path); }},
                                 {tr("Delete"), [path] { QFile::remove(path); }}});
            return;
        }
    }
}

void DraftKeeper::discard() {
    delay_.stop();
    QFile::remove(path_);
    lock_.unlock();
}

void DraftKeeper::write() {
    if (session_.experiment.hasUnsavedWorkAside()) {
        return;
    }
    const bool isPresent = session_.experiment.isModified();
    const Scenario* behind = session_.experiment.unsavedWorkBehind();
    if (!isPresent && behind == nullptr) {
        discard();
        return;
    }
    try {
        QDir().mkpath(folder_);
        if (!lock_.isLocked()) {
            lock_.tryLock();
        }
        Scenario draft = isPresent ? session_.editor.scenarioToSave() : *behind;
        // It is written just after an edit, and should play on to show what that edit does.
        draft.until.reset();
        writeFile(path_.toStdString(), toToml(draft));
    } catch (const std::exception& error) {
        if (!std::exchange(hasComplained_, true)) {
            notices_.showError(
                tr("Unsaved work cannot be backed up: %1").arg(QString::fromUtf8(error.what())));
        }
    }
}

void DraftKeeper::restore(const QString& path) {
    try {
        session_.experiment.open(loadScenario(path.toStdString()));
    } catch (const std::exception& error) {
        notices_.showError(QString::fromUtf8(error.what()));
        return;
    }
    session_.experiment.markUnsaved();
    session_.playback.play();
    write();
    if (QFile::exists(path_)) {
        QFile::remove(path);
    }
}

} // namespace bouncescope
