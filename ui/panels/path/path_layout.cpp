#include "ui/panels/path/path_layout.h"

#include "ui/panels/path/cell_grid.h"

#include <cmath>

namespace bouncescope {
namespace {

constexpr QSizeF comfortablePath(760, 250);
constexpr QSizeF smallestPath(580, 150);
constexpr double tallestStage = 330;

double pathScaleFor(QSizeF size) {
    const double up =
        std::min(size.width() / comfortablePath.width(), size.height() / comfortablePath.height());
    const double down = std::min(size.width() / smallestPath.width(), size.height() / smallestPath.height());
    // Close to 1, sharp edges are worth more than the size.
    return up >= 1.15 ? up : std::clamp(down, 0.01, 1.0);
}

QRectF uprightEdge(double x, double centre, double height) {
    return {x, centre - height / 2, 0, height};
}

QRectF insideOf(const QRectF& box, const PathLayout& layout) {
    const double padding = layout.type >= 12 ? 10 : 6;
    return box.adjusted(padding, layout.titleHeight, -padding, -padding);
}

void placeRows(PathLayout& layout, QSizeF size) {
    const bool roomy = size.height() >= 215;
    layout.type = roomy && size.width() >= 700 ? 12 : 11;
    layout.titleHeight = roomy ? 26 : 20;
    const double pillHeight = roomy ? 22 : 18;
    const double captionHeight = roomy ? 36 : 28;
    const double space = roomy ? 8 : 4;
    const double below = space + pillHeight + space / 2 + captionHeight;
    const double stageHeight = std::floor(std::min(size.height() - below, tallestStage));
    layout.stage = {0, std::floor((size.height() - below - stageHeight) / 2), size.width(), stageHeight};
    const double pitch = (size.width() + 5) / pathStepCount;
    for (std::size_t step = 0; step < pathStepCount; ++step) {
        layout.pills[step] = {std::round(pitch * static_cast<double>(step)), layout.stage.bottom() + space,
                              std::floor(pitch - 5), pillHeight};
    }
    layout.caption = {1, layout.pills[0].bottom() + space / 2, size.width() - 2, captionHeight};
}

void placeBuffers(PathLayout& layout, const PathScene& scene) {
    const QRectF room = insideOf(layout.guest, layout);
    const auto count = static_cast<double>(scene.buffers.size());
    const double space = room.height() > 130 ? 6 : 3;
    const double labelHeight =
        std::min(layout.type >= 12 ? 22.0 : 17.0, (room.height() + space) / count - space);
    const double spare = room.height() + space - count * (labelHeight + space);
    const auto isLarge = [&](const PathBuffer& buffer) { return buffer.pieces.size() > 1 || count == 1; };
    const auto large = static_cast<double>(std::ranges::count_if(scene.buffers, isLarge));
    const double extra = large > 0 ? std::floor(spare / large) : 0;
    const double loose = large > 0 ? 0 : std::floor(spare / (count + 1));
    double top = room.top() + loose;
    for (const PathBuffer& buffer : scene.buffers) {
        BufferPlace& place = layout.buffers.emplace_back();
        place.box = {room.left(), top, room.width(), labelHeight + (isLarge(buffer) ? extra : 0)};
        place.label = {room.left() + 7, top, room.width() - 14, labelHeight};
        if (isLarge(buffer) && extra >= 9) {
            const QRectF inside = place.box.adjusted(7, labelHeight, -5, -3);
            place.pieces = buffer.pieces.size() == 1 ? std::vector{inside.adjusted(0, 0, -2, -4)}
                                                     : packSquares(inside, buffer.pieces.size(), 30);
        }
        top = place.box.bottom() + space + loose;
    }
}

void placePool(PathLayout& layout, const PathScene& scene, const QRectF& column) {
    const auto direct = static_cast<std::size_t>(std::ranges::count_if(scene.buffers, &PathBuffer::direct));
    layout.poolIdle = (direct > 0 && direct == scene.buffers.size()) || scene.kind == PathKind::Refused;
    layout.pool = column;
    if (direct > 0) {
        layout.pool.setTop(column.top() + std::round(column.height() * (layout.poolIdle ? 0.6 : 0.27)));
        layout.lane = {column.topLeft(), layout.pool.topRight() - QPointF(0, 6)};
    }
    QRectF room = insideOf(layout.pool, layout);
    if (!layout.poolIdle && (scene.kind == PathKind::Failed || scene.request.retries > 0)) {
        const double height = room.height() >= 120 ? 50 : 18;
        layout.notice = {room.left(), room.bottom() - height, room.width(), height};
        room.setBottom(layout.notice.top() - 3);
    }
    if (!layout.poolIdle && scene.knowsPool && scene.kind != PathKind::Unseen) {
        if (room.height() >= 130 && scene.kind == PathKind::Bounced) {
            layout.key = {room.left(), room.bottom() - 8, room.width(), 14};
            room.setBottom(layout.key.top());
        }
        layout.lens = layOutLens(scene, room);
    }
    layout.link = {layout.pool.topRight(), layout.host.bottomLeft()};
}

void placeHost(PathLayout& layout, const PathScene& scene) {
    const QRectF room = insideOf(layout.host, layout);
    const double height =
        std::round(scene.hasApertures ? std::clamp(room.height() * 0.24, 22.0, 52.0) : room.height() * 0.45);
    layout.device = {room.left(), room.top(), room.width(), height};
    layout.access = room.adjusted(0, height + (room.height() > 130 ? 6 : 3), 0, 0);
    if (scene.hasApertures && scene.reachesDevice()) {
        const double line = layout.type + 6;
        layout.apertures =
            packSquares(layout.access.adjusted(7, line + 1, -5, -line + 3), scene.directPieces, 28);
    }
}

QRectF cellsOf(const SlotLens& lens, std::size_t buffer) {
    QRectF bounds;
    for (const LensCell& cell : lens.cells) {
        if (cell.buffer == buffer) {
            bounds |= cell.rect;
        }
    }
    return bounds;
}

void placeRibbons(PathLayout& layout, const PathScene& scene) {
    const auto isWide = [](const PathBuffer& buffer) { return buffer.size > smallestPage; };
    const auto weight = [&](const PathBuffer& buffer) { return isWide(buffer) ? 6.0 : 1.0; };
    double total = 0;
    for (const PathBuffer& buffer : scene.buffers) {
        total += buffer.direct ? weight(buffer) + 0.6 : 0;
    }
    const double laneRoom = std::max(2.0, layout.lane.height() - layout.titleHeight);
    const double unit = total > 0 ? std::min(laneRoom / total, 9.0) : 0;
    double laneTop = layout.lane.bottom() - (laneRoom + unit * total) / 2;
    for (std::size_t index = 0; index < scene.buffers.size(); ++index) {
        const PathBuffer& buffer = scene.buffers[index];
        BufferPlace& place = layout.buffers[index];
        Ribbon& ribbon = place.ribbon;
        ribbon.from = uprightEdge(place.box.right(), place.box.center().y(),
                                  isWide(buffer) ? place.box.height() - 8 : 6);
        if (buffer.direct) {
            ribbon.to = {layout.lane.left(), laneTop, 0, unit * weight(buffer)};
            ribbon.end =
                buffer.pieces.front().route == Route::Failed ? layout.lane.right() + 16 : layout.host.left();
            laneTop += unit * (weight(buffer) + 0.6);
        } else if (const QRectF cells = cellsOf(layout.lens, index); !cells.isEmpty()) {
            ribbon.end = layout.lens.rows.front().cells.left() - 2;
            ribbon.to = uprightEdge(ribbon.end, cells.center().y(), isWide(buffer) ? cells.height() : 6);
        } else {
            const QRectF target = layout.notice.isEmpty() ? layout.pool : layout.notice;
            ribbon.end = target.left();
            ribbon.to = uprightEdge(ribbon.end, target.center().y(), isWide(buffer) ? 14 : 6);
        }
    }
}

} // namespace

QPointF Ribbon::pointAt(double along, double across) const {
    const double x = from.left() + (end - from.left()) * along;
    const double bend = std::min(1.0, (x - from.left()) / (to.left() - from.left()));
    const double start = from.top() + from.height() * across;
    return {x, start + (to.top() + to.height() * across - start) * bend * bend * (3 - 2 * bend)};
}

PathLayout layOutPath(const PathScene& scene, const QRectF& rect) {
    PathLayout layout;
    const double scale = pathScaleFor(rect.size());
    layout.transform.translate(rect.left(), rect.top()).scale(scale, scale);
    placeRows(layout, (rect.size() / scale).expandedTo(smallestPath));
    const auto column = [&stage = layout.stage](double from, double to) {
        return QRectF(QPointF(std::round(stage.width() * from), stage.top()),
                      QPointF(std::floor(stage.width() * to), stage.bottom()));
    };
    layout.guest = column(0, 0.23);
    layout.host = column(0.78, 1);
    placeBuffers(layout, scene);
    placePool(layout, scene, column(0.325, 0.695));
    placeHost(layout, scene);
    placeRibbons(layout, scene);
    return layout;
}

} // namespace bouncescope
