#pragma once

#include <QAbstractButton>

class QLabel;

namespace bouncescope {

/// One choice of a prediction. Its text wraps.
class ChoiceButton : public QAbstractButton {
    Q_OBJECT

public:
    enum class Look { Open, Chosen, Right, Wrong, Passed };

    explicit ChoiceButton(int number);

    void showChoice(std::string_view markdown, Look look, int pixels);
    [[nodiscard]] Look look() const { return look_; }
    [[nodiscard]] QSize sizeHint() const override { return QWidget::sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int number_;
    QLabel* mark_;
    QLabel* label_;
    Look look_ = Look::Open;
};

} // namespace bouncescope
