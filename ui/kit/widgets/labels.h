#pragma once

#include <QLabel>
#include <QPalette>

class QAbstractButton;

namespace bouncescope {

/// A label that never reads its text as HTML.
QLabel* plainLabel(const QString& text, const QFont& font, QPalette::ColorRole role = QPalette::WindowText);
/// Small and muted, for above a field.
QLabel* captionLabel(const QString& text = {});
/// A button that looks like a link.
QAbstractButton* linkButton(const QString& text, const QString& help);
/// A thin line between two parts of a panel.
QWidget* dividerLine();

/// A tooltip that wraps and keeps its text as text.
QString plainToolTip(const QString& text);
/// Sets the accessible name, the accessible description and the tooltip.
void describeControl(QWidget* control, const QString& name, const QString& help);

/// One line that is cut short rather than widening its layout, and that can change without a relayout.
class LineLabel : public QWidget {
    Q_OBJECT

public:
    LineLabel(const QFont& font, QPalette::ColorRole role, Qt::Alignment alignment = Qt::AlignLeft);

    void setText(const QString& text);
    [[nodiscard]] const QString& text() const { return text_; }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QString text_;
    Qt::Alignment alignment_;
};

} // namespace bouncescope
