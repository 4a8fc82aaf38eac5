#include "ui/window/draft_keeper.h"

#include "core/base/output_file.h"
#include "core/run/scenario/scenario_end.h"
#include "core/run/scenario/scenario_file.h"
#include "ui/kit/widgets/notice_bar.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

#include <utility>

namespace bouncescope {
namespace {

bool isInUse(const QFileInfo& draft) {
    QLockFile lock(draft.filePath() + ".lock");
    lock.setStaleLockTime(0);
    return !lock.tryLock();
}

} // namespace

DraftKeeper::DraftKeeper(Session& session, NoticeBar& notices, QString folder)
    : session_(session), notices_(notices), folder_(std::move(folder)) {
    // A burst of edits makes one write.
    delay_.setSingleShot(true);
    delay_.setInterval(200);
    connect(&delay_, &QTimer::timeout, this, &DraftKeeper::write);
    connect(&session.experiment, &Experiment::stateChanged, this, [this] {
        if (!delay_.isActive()) {
            delay_.start();
        }
    });
}

void DraftKeeper::offerLeftovers() {
    QFileInfoList leftovers = QDir(folder_).entryInfoList({"*.toml"}, QDir::Files, QDir::Time);
    leftovers.removeIf(isInUse);
    if (leftovers.isEmpty()) {
        return;
    }
    const QString path = leftovers.front().filePath();
    const QString when = leftovers.front().lastModified().toString("d MMMM, hh:mm");
    const auto remove = [this, path] {
        QFile::remove(path);
        offerLeftovers();
    };
    const QString others =
        leftovers.size() > 1 ? tr(" It is the latest of %1.").arg(leftovers.size()) : QString();
    notices_.showRemark(tr("An experiment from %1 was not saved.").arg(when) + others,
                        {{tr("Restore"), [this, path] { restore(path); }}, {tr("Delete"), remove}});
}

void DraftKeeper::discard() {
    delay_.stop();
    for (const auto& entry : drafts_) {
        QFile::remove(entry.second.path);
    }
    drafts_.clear();
}

bool DraftKeeper::write() {
    const Experiment::UnsavedWork work = session_.experiment.unsavedWork();
    std::erase_if(drafts_, [&work](const auto& entry) {
        if (work.contains(entry.first)) {
            return false;
        }
        QFile::remove(entry.second.path);
        return true;
    });
    try {
        for (const auto& [opening, scenario] : work) {
            const QString name = QUuid::createUuid().toString(QUuid::Id128) + ".toml";
            Draft& draft = drafts_.try_emplace(opening, QDir(folder_).filePath(name)).first->second;
            if (draft.written != scenario) {
                QDir().mkpath(folder_);
                if (!draft.lock.isLocked()) {
                    draft.lock.tryLock();
                }
                writeFile(draft.path.toStdString(), toToml(withAnEnd(*scenario)));
                draft.written = scenario;
            }
        }
        hasComplained_ = false;
        return true;
    } catch (const std::exception& error) {
        if (!std::exchange(hasComplained_, true)) {
            notices_.showError(
                tr("Unsaved work cannot be backed up: %1").arg(QString::fromUtf8(error.what())));
        }
        return false;
    }
}

void DraftKeeper::restore(const QString& path) {
    try {
        Scenario scenario = loadScenario(path.toStdString());
        // It was written just after an edit, and should play on to show what that edit does.
        scenario.until.reset();
        session_.experiment.open(std::move(scenario));
    } catch (const std::exception& error) {
        notices_.showError(QString::fromUtf8(error.what()));
        return;
    }
    session_.experiment.markUnsaved();
    session_.playback.play();
    if (write() && QFile::remove(path)) {
        offerLeftovers();
    }
}

} // namespace bouncescope
