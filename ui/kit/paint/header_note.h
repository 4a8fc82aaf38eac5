#pragma once

#include <QString>
#include <QWidget>

namespace bouncescope {

/// The muted text to the right of a panel's title. It takes the width that it is given, and elides.
/// It may change every frame, so unlike a label it never asks for a new layout.
class HeaderNote : public QWidget {
public:
    explicit HeaderNote(QWidget* parent = nullptr);

    void setText(const QString& text);
    [[nodiscard]] const QString& text() const { return text_; }
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString text_;
};

} // namespace bouncescope
