#include "ui/kit/glossary/glossary_labels.h"

#include "core/output/text/glossary.h"
#include "ui/kit/glossary/glossary_dialog.h"
#include "ui/kit/glossary/glossary_links.h"
#include "ui/kit/theme/theme.h"

#include <QFocusEvent>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace bouncescope {

GlossaryLabel::GlossaryLabel(const QFont& font, QPalette::ColorRole role) {
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setFont(font);
    setForegroundRole(role);
    followGlossaryLinks(this);
    showLinked();
}

void GlossaryLabel::setPlainText(const QString& text) {
    plain_ = text;
    showLinked();
}

void GlossaryLabel::showLinked() {
    const QString html = withGlossaryLinks(plain_.toHtmlEscaped().replace('\n', "<br>"));
    // Links keep the text's colour, which already has a meaning here.
    const QColor color = palette().color(foregroundRole());
    setText(QString("<style>a { color: %1; text-decoration-color: %2 }</style>")
                .arg(color.name(), withAlpha(color, 0.4).name(QColor::HexArgb)) +
            html);
    setAccessibleName(plain_);
    setFocusPolicy(html.contains("<a ") ? Qt::TabFocus : Qt::NoFocus);
}

void GlossaryLabel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        showLinked();
    }
    QLabel::changeEvent(event);
}

void GlossaryLabel::focusInEvent(QFocusEvent* event) {
    QLabel::focusInEvent(event);
    // Until a link is marked, nothing shows where the focus is.
    const Qt::FocusReason reason = event->reason();
    if (focusPolicy() == Qt::TabFocus && (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason ||
                                          reason == Qt::ShortcutFocusReason)) {
        focusNextPrevChild(reason != Qt::BacktabFocusReason);
    }
}

void GlossaryLabel::paintEvent(QPaintEvent* event) {
    // Qt's dotted line around the marked link is easy to miss.
    if (hasFocus()) {
        QPainter painter(this);
        painter.fillRect(rect(), withAlpha(Theme::of(palette()).accent, 0.22));
    }
    QLabel::paintEvent(event);
}

GlossaryMention GlossaryCaption::leadingTerm() const {
    const auto mentions = glossaryMentions(text().toStdString());
    return !mentions.empty() && mentions.front().offset == 0 ? mentions.front() : GlossaryMention{};
}

bool GlossaryCaption::event(QEvent* event) {
    const QEvent::Type type = event->type();
    const bool isPointer =
        type == QEvent::Enter || type == QEvent::ToolTip || type == QEvent::MouseButtonPress;
    const GlossaryEntry* entry = isPointer ? leadingTerm().entry : nullptr;
    if (entry == nullptr) {
        return LineLabel::event(event);
    }
    if (type == QEvent::Enter) {
        setCursor(Qt::PointingHandCursor);
    } else if (type == QEvent::ToolTip) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), definitionToolTip(*entry), this);
    } else {
        GlossaryDialog::openOver(this)->showEntry(*entry);
    }
    return true;
}

void GlossaryCaption::paintEvent(QPaintEvent* event) {
    LineLabel::paintEvent(event);
    if (const GlossaryMention term = leadingTerm(); term.entry != nullptr) {
        const QFontMetrics metrics = fontMetrics();
        const int below = (height() - metrics.height()) / 2 + metrics.ascent() + 2;
        QPainter painter(this);
        painter.setPen(QPen(palette().color(foregroundRole()), 1, Qt::DotLine));
        painter.drawLine(0, below, metrics.horizontalAdvance(text(), static_cast<int>(term.length)), below);
    }
}

} // namespace bouncescope
