#pragma once

#include "ui/features/lessons/lesson_player.h"

#include <QWidget>

class QAbstractButton;
class QLabel;
class QPushButton;

namespace bouncescope {

class LineLabel;
class StepView;

/// The card beside the simulation: where the learner is, the step, and the way on and back.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    explicit LessonPanel(LessonPlayer& player);

    /// Sets the width too.
    void fitTo(QSize window, bool presenting);
    /// What the last step's button offers: "Next lesson" or "Finish".
    void setFarewell(const QString& text) { farewell_ = text; }
    void takeFocus();
    [[nodiscard]] int typePixels() const { return pixels_; }

signals:
    void finished();
    void leaveRequested();
    void presentingToggled();
    void allPanelsRequested();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    [[nodiscard]] QString nextText() const;

    LessonPlayer& player_;
    LineLabel* heading_;
    QLabel* position_;
    QWidget* track_; ///< the room in which the progress is painted
    StepView* view_;
    QPushButton* return_;
    QPushButton* back_;
    QPushButton* next_;
    QAbstractButton* present_;
    QAbstractButton* allPanels_;
    QAbstractButton* leave_;
    QString farewell_;
    int pixels_ = 0;
};

} // namespace bouncescope
