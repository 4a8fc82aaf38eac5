#include "ui/panels/path/cell_grid.h"

#include "core/base/units.h"

#include <algorithm>
#include <cmath>

namespace bouncescope {

std::vector<QRectF> packSquares(const QRectF& room, std::size_t count, double largestPitch) {
    std::vector<QRectF> squares;
    if (room.isEmpty() || count == 0) {
        return squares;
    }
    double pitch = 0;
    for (std::size_t rows = 1; rows <= count; ++rows) {
        const double columns = std::ceil(static_cast<double>(count) / static_cast<double>(rows));
        pitch = std::max(pitch, std::min({room.width() / columns, room.height() / static_cast<double>(rows),
                                          largestPitch}));
    }
    pitch = pitch >= 4 ? std::floor(pitch) : pitch;
    const auto columns = static_cast<std::size_t>(room.width() / pitch + 1e-6);
    const QSizeF taken =
        QSizeF(static_cast<double>(std::min(columns, count)), static_cast<double>(divideUp(count, columns))) *
        pitch;
    const QPointF corner = room.topLeft() + QPointF(std::floor((room.width() - taken.width()) / 2),
                                                    std::floor((room.height() - taken.height()) / 2));
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t row = index / columns;
        const QPointF place(static_cast<double>(index % columns), static_cast<double>(row));
        squares.push_back(squareAt(corner + place * pitch, pitch));
    }
    return squares;
}

QRectF squareAt(QPointF corner, double pitch) {
    const double side = pitch - (pitch >= 10 ? 2 : std::min(1.0, pitch / 4));
    return {corner, QSizeF(side, side)};
}

} // namespace bouncescope
