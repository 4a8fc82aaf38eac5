#include "ui/features/lessons/spotlight.h"

#include "ui/kit/theme/theme.h"

#include <QEvent>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>

#include <utility>

namespace bouncescope {
namespace {

constexpr int ringReach = 7;

void scrollIntoView(QWidget* target) {
    for (QWidget* outer = target->parentWidget(); outer != nullptr; outer = outer->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(outer)) {
            // From the top, so that the verdict stays in view whenever it can.
            area->verticalScrollBar()->setValue(0);
            area->ensureWidgetVisible(target, 0, 2 * ringReach);
        }
    }
}

} // namespace

Spotlight::Spotlight(QWidget& window) : QWidget(&window) {
    setObjectName("lesson.spotlight");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    afterLayout_.setSingleShot(true);
    connect(&afterLayout_, &QTimer::timeout, this, &Spotlight::follow);
}

void Spotlight::pointAt(QWidget* target) {
    for (const QPointer<QWidget>& widget : std::exchange(watched_, {})) {
        if (!widget.isNull()) {
            widget->removeEventFilter(this);
        }
    }
    target_ = target;
    for (QWidget* widget = target; widget != nullptr; widget = widget->parentWidget()) {
        widget->installEventFilter(this);
        watched_ << widget;
    }
    needsScrolling_ = true;
    afterLayout_.start();
}

bool Spotlight::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Move || type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide) {
        needsScrolling_ = needsScrolling_ || type == QEvent::Resize;
        afterLayout_.start();
    }
    return false;
}

void Spotlight::follow() {
    if (target_.isNull() || !target_->isVisible()) {
        hide();
        return;
    }
    if (std::exchange(needsScrolling_, false)) {
        scrollIntoView(target_);
    }
    QRect seen = parentWidget()->rect();
    for (QWidget* widget = target_; widget != parentWidget(); widget = widget->parentWidget()) {
        seen &= QRect(widget->mapTo(parentWidget(), QPoint()), widget->size());
    }
    // A tick box has neighbours close above and below.
    const int above = target_->height() < 30 ? ringReach / 2 : ringReach;
    setGeometry(seen.adjusted(-ringReach, -above, ringReach, above));
    // Only the rim, so that what plays inside does not repaint the ring.
    const int rim = ringReach + 4;
    setMask(QRegion(rect()) - rect().adjusted(rim, rim, -rim, -rim));
    setVisible(!seen.isEmpty());
    raise();
}

void Spotlight::paintEvent(QPaintEvent* /*event*/) {
    const QColor accent = Theme::of(palette()).accent;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF ring = QRectF(rect()).adjusted(3.5, 3.5, -3.5, -3.5);
    painter.setPen(QPen(withAlpha(accent, 0.25), 6));
    painter.drawRoundedRect(ring, 8, 8);
    painter.setPen(QPen(accent, 2.5));
    painter.drawRoundedRect(ring, 8, 8);
}

} // namespace bouncescope
