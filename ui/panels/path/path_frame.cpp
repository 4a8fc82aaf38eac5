#include "ui/panels/path/path_frame.h"

#include <QPainter>

namespace bouncescope {

void PathFrame::place(const QRectF& rect, const QString& title, const QColor& outline) const {
    canvas.box(rect, 7, theme.well, outline);
    canvas.line({rect.left() + 5, rect.top() + 1, rect.width() - 10, layout.titleHeight - 1}, title,
                {layout.type, theme.mutedText});
}

void PathFrame::square(const QRectF& rect, const QColor& color, double part) const {
    if (part <= 0) {
        return;
    }
    QRectF shown = rect;
    shown.setTop(rect.bottom() - rect.height() * std::max(part, 0.3));
    if (rect.width() < 7) {
        canvas.painter.fillRect(shown, color);
    } else {
        canvas.box(shown, 2, color);
    }
}

} // namespace bouncescope
