#pragma once

#include <QRectF>

#include <vector>

namespace bouncescope {

/// `count` equal squares in reading order, centred and as large as fit in `room`, up to `largestPitch` apart.
std::vector<QRectF> packSquares(const QRectF& room, std::size_t count, double largestPitch);

/// The square that is drawn within one pitch of a grid.
QRectF squareAt(QPointF corner, double pitch);

} // namespace bouncescope
