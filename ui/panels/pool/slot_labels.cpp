#include "ui/panels/pool/slot_labels.h"

#include "core/base/format.h"

#include <algorithm>
#include <utility>

namespace bouncescope {
namespace {

QString areasOf(const SlotScene& scene, SlotRun run) {
    const auto areaOf = [&scene](SlotIndex slot) {
        return std::ranges::partition_point(
                   scene.areas, [slot](const AreaState& area) { return area.extent.first <= slot; }) -
               scene.areas.begin() - 1;
    };
    const auto first = areaOf(run.first);
    const auto last = areaOf(run.end() - 1);
    return first == last ? QString("area %1").arg(first) : QString("areas %1–%2").arg(first).arg(last);
}

/// Draws a line where each pool starts, and its name there.
void paintPoolNames(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const SlotScene& scene = *place.scene;
    const SlotGrid& grid = place.grid;
    const Lettering words{type * 0.9, canvas.theme.text};
    QRectF last;
    for (std::size_t pool = 0; pool < scene.poolLabels.size() && grid.columns() > 0; ++pool) {
        const PoolTotals& totals = scene.pools[pool];
        const SlotIndex first = std::max(totals.firstSlot, grid.shown().first);
        if (first >= std::min(totals.firstSlot + totals.geometry.slotCount, grid.shown().end())) {
            continue;
        }
        const QRectF cell = grid.rectOf(first);
        const double width = grid.columnRect(0).width();
        const QString label = scene.poolLabels[pool] + ", " + toQt(formatBytes(totals.geometry.size()));
        const QSizeF size(std::min(width, widthOf(label, words) + type), type * 1.4);
        const QRectF tag(
            {cell.left() + width - size.width(), std::min(cell.top(), grid.rect().bottom() - size.height())},
            size);
        if (first > grid.shown().first) {
            canvas.box({cell.left(), cell.top() - 1, width, 1.5}, 0, canvas.theme.text);
        }
        if (!tag.intersects(last)) {
            canvas.box(tag, 3, canvas.theme.panel, canvas.theme.border);
            canvas.line(tag, label, words);
            last = tag;
        }
    }
}

void paintRuler(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const Lettering words{type * 0.85, canvas.theme.mutedText};
    const SlotGrid& grid = place.grid;
    QString lastAreas;
    std::uint32_t stride = 1;
    while (stride < grid.columns() && grid.rect().width() * stride / grid.columns() < type * 7) {
        stride *= 2;
    }
    for (std::uint32_t column = 0; column < grid.columns(); column += stride) {
        const std::uint32_t last = std::min(column + stride, grid.columns()) - 1;
        const SlotIndex first = grid.slotsOfColumn(column).first;
        const QRectF room(QPointF(grid.columnRect(column).left(), place.ruler.top()),
                          QPointF(grid.columnRect(last).right() - 4, place.ruler.bottom() - 2));
        QString label = (column == 0 ? "slot " : "") + toQt(formatCount(first));
        if (place.scene->areas.size() > 1) {
            const QString areas = areasOf(*place.scene, {first, grid.slotsOfColumn(last).end() - first});
            if (std::exchange(lastAreas, areas) != areas) {
                label = room.width() >= type * 13 ? label + "  ·  " + areas : areas;
            }
        }
        canvas.line(room, label, words, Qt::AlignLeft);
    }
}

void paintDarkness(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const QRectF map = place.grid.rect();
    if (place.grid.columns() == 0) {
        canvas.box(map, 6, {}, canvas.theme.border, Qt::DashLine);
    }
    const double reasonHeight = std::min(type * (map.width() < type * 56 ? 4 : 2), map.height() - type * 2);
    const QRectF headline(map.left() + 8, map.center().y() - (type * 2 + reasonHeight) / 2, map.width() - 16,
                          type * 2);
    canvas.line(headline, place.scene->darkHeadline, {type * 1.3, canvas.theme.text, true});
    canvas.paragraph({headline.bottomLeft(), QSizeF(headline.width(), reasonHeight)}, place.scene->darkReason,
                     {type * 1.08, canvas.theme.mutedText});
}

void paintSurround(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const Theme& theme = canvas.theme;
    const SlotScene& scene = *place.scene;
    QRectF heading = place.heading.adjusted(0, 0, 0, -type * 0.3);
    if (!place.letter.isEmpty()) {
        const QRectF badge(heading.topLeft(), QSizeF(type * 1.7, heading.height()));
        canvas.box(badge, 4, place.letter == "A" ? theme.mutedText : theme.accent);
        canvas.line(badge, place.letter, {type, theme.onAccent, true});
        heading.setLeft(badge.right() + type * 0.6);
    }
    if (!place.heading.isEmpty()) {
        const Lettering words{type, theme.text};
        const bool fits = scene.figures.isEmpty() || widthOf(scene.summary(), words) * 0.9 <= heading.width();
        canvas.line(heading, fits ? scene.summary() : scene.figures, words, Qt::AlignLeft);
    }
    if (!place.scrollBar.isEmpty()) {
        const QRectF bar = place.scrollBar;
        const double length = std::max(8.0, bar.width() * place.grid.shown().length / scene.poolSlots);
        const double before = static_cast<double>(place.grid.shown().first) /
                              std::max(1U, scene.poolSlots - place.grid.shown().length);
        canvas.box(bar, 2, theme.grid);
        canvas.box({bar.left() + (bar.width() - length) * before, bar.top(), length, bar.height()}, 2,
                   theme.accent);
    }
    if (!scene.failure.isEmpty()) {
        const QRectF banner = place.failure;
        canvas.box(banner, 4, blend(theme.panel, theme.failure, 0.14), theme.failure);
        canvas.failureSign({banner.left() + type, banner.center().y()}, type * 0.5);
        canvas.paragraph(banner.adjusted(type * 2, 1, -4, -1), scene.failure, {type, theme.text},
                         Qt::AlignLeft);
    }
}

} // namespace

void paintSlotLabels(const Canvas& canvas, const SlotMapPlace& place, double type) {
    if (!place.ruler.isEmpty()) {
        paintRuler(canvas, place, type);
    }
    paintPoolNames(canvas, place, type);
    if (place.scene->dark()) {
        paintDarkness(canvas, place, type);
    }
    paintSurround(canvas, place, type);
}

} // namespace bouncescope
