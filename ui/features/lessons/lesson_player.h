#pragma once

#include "ui/features/lessons/scene_director.h"

#include <map>

namespace bouncescope {

/// Where the learner is in a lesson, and what the step waits for. It has no widgets.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    enum class Stage {
        Opening, ///< it waits for a prediction or an action, if the step has one
        Running, ///< the experiment plays, and its result is not yet told
        Outcome,
    };

    explicit LessonPlayer(Session& session);

    void start(std::shared_ptr<const ResolvedLesson> lesson);
    void stop();

    /// Does whatever the step waits for, or else goes to the next step.
    void next();
    void back();
    void goTo(std::size_t index);
    void choose(std::size_t choice);
    /// Sets the scene again, after the learner has wandered off.
    void returnToStep();
    void noticePhase(std::size_t phase);
    void noticeChart(std::string_view chart);

    /// Null between lessons, when the accessors below must not be called.
    [[nodiscard]] const ResolvedLesson* lesson() const { return lesson_.get(); }
    [[nodiscard]] std::size_t index() const { return index_; }
    [[nodiscard]] const ResolvedStep& step() const { return lesson_->steps.at(index_); }
    [[nodiscard]] Stage stage() const { return stage_; }
    [[nodiscard]] const ResolvedScene& scene() const;
    [[nodiscard]] std::optional<std::size_t> choice() const;
    /// Whether the step has more to show.
    [[nodiscard]] bool isWaiting() const { return stage_ != Stage::Outcome && step().hasOutcome(); }
    /// Whether it is time for the step's action: any prediction comes first.
    [[nodiscard]] bool isAsking() const;
    [[nodiscard]] bool isAtEnd() const { return !isWaiting() && index_ + 1 == lesson_->steps.size(); }
    [[nodiscard]] bool hasWandered() const { return hasWandered_; }

signals:
    /// The session now holds `scene()`.
    void sceneSet();
    /// After that, and after anything else above has changed.
    void changed();

private:
    void enter(std::size_t index, Stage stage);
    void noticeEdit();
    void noticeExperiment();

    Session& session_;
    SceneDirector director_;
    std::shared_ptr<const ResolvedLesson> lesson_;
    std::size_t index_ = 0;
    Stage stage_ = Stage::Opening;
    std::map<std::size_t, std::size_t> choices_; ///< by step
    bool hasWandered_ = false;
    bool isEntering_ = false;
};

} // namespace bouncescope
