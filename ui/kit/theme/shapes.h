#pragma once

#include <QColor>
#include <QRectF>

class QPainter;

namespace bouncescope {

/// A rounded box whose one-pixel outline lies inside `rect`. Either colour may be transparent.
void paintRoundedBox(QPainter& painter, const QRectF& rect, double radius, const QColor& fill,
                     const QColor& outline = Qt::transparent);
/// An open arrow head that points down, or right.
void paintChevron(QPainter& painter, QPointF centre, const QColor& color, bool pointsDown = true);

} // namespace bouncescope
