#include "ui/features/lessons/lesson_player.h"

#include "core/run/scenario/changes.h"

#include <QScopedValueRollback>

namespace bouncescope {

LessonPlayer::LessonPlayer(Session& session) : session_(session), director_(session) {
    connect(&director_, &SceneDirector::runPlayed, this, [this] {
        if (stage_ == Stage::Running) {
            stage_ = Stage::Outcome;
            emit changed();
        }
    });
    connect(&session.editor, &Editor::applied, this, &LessonPlayer::noticeEdit);
    connect(&session.experiment, &Experiment::stateChanged, this, &LessonPlayer::noticeExperiment);
    // The arrow keys are another way to a phase.
    connect(&session.playback, &Playback::progressChanged, this, [this](double progress) {
        if (!session_.playback.isPlaying() && session_.playback.pathIsAtPlayhead() && director_.isInPlace()) {
            noticePhase(static_cast<std::size_t>(progress));
        }
    });
}

void LessonPlayer::start(std::shared_ptr<const ResolvedLesson> lesson) {
    lesson_ = std::move(lesson);
    choices_.clear();
    enter(0, Stage::Opening);
}

void LessonPlayer::stop() {
    lesson_.reset();
    director_.release();
}

void LessonPlayer::next() {
    if (isWaiting()) {
        enter(index_, stage_ == Stage::Opening ? Stage::Running : Stage::Outcome);
    } else if (!isAtEnd()) {
        goTo(index_ + 1);
    }
}

void LessonPlayer::back() {
    if (stage_ != Stage::Opening) {
        goTo(index_);
    } else if (index_ > 0) {
        enter(index_ - 1, Stage::Outcome);
    }
}

void LessonPlayer::goTo(std::size_t index) {
    choices_.erase(index);
    enter(index, Stage::Opening);
}

void LessonPlayer::choose(std::size_t choice) {
    if (stage_ != Stage::Opening || choice >= step().choices.size()) {
        return;
    }
    choices_[index_] = choice;
    if (step().ask.empty()) {
        next();
    } else {
        emit changed();
    }
}

void LessonPlayer::returnToStep() {
    enter(index_, stage_);
}

void LessonPlayer::noticePhase(std::size_t phase) {
    if (lesson_ && !isEntering_ && stage_ == Stage::Opening && !step().ask.empty() && !step().edit &&
        phase == step().then->phase && phase != step().scene.phase) {
        next();
    }
}

void LessonPlayer::noticeChart(std::string_view chart) {
    if (lesson_ && !isEntering_ && stage_ == Stage::Opening && !step().ask.empty() && !step().edit &&
        chart == step().then->chart && chart != step().scene.chart) {
        next();
    }
}

const ResolvedScene& LessonPlayer::scene() const {
    return stage_ == Stage::Opening ? step().scene : step().lastScene();
}

std::optional<std::size_t> LessonPlayer::choice() const {
    const auto found = choices_.find(index_);
    return found != choices_.end() ? std::optional{found->second} : std::nullopt;
}

bool LessonPlayer::isAsking() const {
    return stage_ == Stage::Opening && !step().ask.empty() && (step().choices.empty() || choice());
}

void LessonPlayer::enter(std::size_t index, Stage stage) {
    const QScopedValueRollback entering(isEntering_, true);
    index_ = index;
    stage_ = stage;
    if (stage == Stage::Opening || (stage == Stage::Running && step().then)) {
        director_.play(scene());
    } else {
        director_.show(scene());
    }
    if (stage == Stage::Running && !director_.isPlayingRun()) {
        stage_ = Stage::Outcome;
    }
    if (!step().hasOutcome()) {
        stage_ = Stage::Opening;
    }
    hasWandered_ = false;
    emit sceneSet();
    emit changed();
}

void LessonPlayer::noticeEdit() {
    if (!lesson_ || stage_ != Stage::Opening || !step().edit) {
        return;
    }
    // A control acts from the playhead on; the lesson then runs the same settings from the start.
    Scenario wanted = settingsAt(*step().then->run->scenario, session_.playback.playhead());
    wanted.until.reset();
    if (session_.editor.settings() == wanted) {
        next();
    }
}

void LessonPlayer::noticeExperiment() {
    if (lesson_ && !isEntering_ && hasWandered_ == director_.isInPlace()) {
        hasWandered_ = !hasWandered_;
        emit changed();
    }
}

} // namespace bouncescope
