#include "ui/kit/widgets/labels.h"

#include "ui/kit/theme/shapes.h"
#include "ui/kit/theme/theme.h"

#include <QAbstractButton>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace bouncescope {
namespace {

class LinkButton : public QAbstractButton {
public:
    LinkButton() {
        setFont(textFont(11));
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    }

    [[nodiscard]] QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance(text()) + 2, fontMetrics().height() + 4};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = Theme::of(palette());
        QPainter painter(this);
        if (hasFocus()) {
            paintRoundedBox(painter, rect(), 3, Qt::transparent, theme.accent);
        }
        painter.setPen(isEnabled() ? theme.accent : theme.mutedText);
        painter.drawText(rect(), Qt::AlignCenter, text());
    }
};

} // namespace

QLabel* plainLabel(const QString& text, const QFont& font, QPalette::ColorRole role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setFont(font);
    label->setForegroundRole(role);
    return label;
}

QLabel* captionLabel(const QString& text) {
    return plainLabel(text, textFont(11), QPalette::PlaceholderText);
}

QAbstractButton* linkButton(const QString& text, const QString& help) {
    auto* button = new LinkButton;
    button->setText(text);
    describeControl(button, text, help);
    return button;
}

QWidget* dividerLine() {
    auto* line = new QWidget;
    line->setFixedHeight(1);
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    return line;
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

void describeControl(QWidget* control, const QString& name, const QString& help) {
    control->setAccessibleName(name);
    control->setAccessibleDescription(help);
    control->setToolTip(plainToolTip(help));
}

LineLabel::LineLabel(const QFont& font, QPalette::ColorRole role, Qt::Alignment alignment)
    : alignment_(alignment | Qt::AlignVCenter) {
    setFont(font);
    setForegroundRole(role);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void LineLabel::setText(const QString& text) {
    if (text != text_) {
        text_ = text;
        setAccessibleName(text);
        update();
    }
}

QSize LineLabel::sizeHint() const {
    return minimumSizeHint();
}

QSize LineLabel::minimumSizeHint() const {
    return {20, fontMetrics().height() + 2};
}

bool LineLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() &&
        fontMetrics().horizontalAdvance(text_) > width()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text_), this);
        return true;
    }
    return QWidget::event(event);
}

void LineLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawText(rect(), static_cast<int>(alignment_) | Qt::TextSingleLine,
                     fontMetrics().elidedText(text_, Qt::ElideRight, width()));
}

} // namespace bouncescope
