#include "ui/kit/theme/shapes.h"

#include <QPainter>
#include <QPolygonF>

namespace bouncescope {

void paintRoundedBox(QPainter& painter, const QRectF& rect, double radius, const QColor& fill,
                     const QColor& outline) {
    const double inset = outline.alpha() == 0 ? 0 : 0.5;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outline.alpha() == 0 ? QPen(Qt::NoPen) : QPen(outline, 1));
    painter.setBrush(fill.alpha() == 0 ? QBrush() : QBrush(fill));
    painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius);
    painter.restore();
}

void paintChevron(QPainter& painter, QPointF centre, const QColor& color, bool pointsDown) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.translate(centre);
    painter.rotate(pointsDown ? 0 : -90);
    painter.drawPolyline(QPolygonF({{-4, -2}, {0, 2}, {4, -2}}));
    painter.restore();
}

} // namespace bouncescope
