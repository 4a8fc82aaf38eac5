#include "ui/panels/pool/slot_painter.h"

#include "ui/panels/pool/slot_labels.h"
#include "ui/panels/pool/slot_legend.h"
#include "ui/panels/pool/slot_marks.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace bouncescope {
namespace {

/// In one call, which keeps an SVG small, and on whole pixels.
void fillSharp(QPainter& painter, const std::vector<QRectF>& rects, const QColor& color) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRects(rects.data(), static_cast<int>(rects.size()));
    painter.setRenderHint(QPainter::Antialiasing);
}

void paintFreeSlots(const Canvas& canvas, const SlotMapPlace& place) {
    std::vector<QRectF> columns;
    columns.reserve(place.grid.columns());
    for (std::uint32_t column = 0; column < place.grid.columns(); ++column) {
        columns.push_back(place.grid.columnRect(column));
    }
    const Theme& theme = canvas.theme;
    if (place.scene->dark()) {
        canvas.box(place.grid.rect(), 0, theme.well);
    }
    fillSharp(canvas.painter, columns,
              place.scene->dark() ? blend(theme.well, theme.freeSlot, 0.2) : theme.freeSlot);
}

void paintTrail(const Canvas& canvas, const SlotMapPlace& place) {
    const Theme& theme = canvas.theme;
    // Large cells need less colour to be seen, and must not pass for held ones.
    const double strongest = place.grid.cell().width() >= 4 ? 0.2 : 0.38;
    for (const SlotMarks& marks : marksOf(place.scene->trail, place.grid, 1)) {
        const double fresh = 1 - static_cast<double>(marks.shade) / trailShades;
        fillSharp(canvas.painter, marks.rects,
                  blend(theme.freeSlot, theme.colorOf(marks.direction, marks.role),
                        0.03 + strongest * fresh * fresh));
    }
}

/// In a nearly empty pool marks can be generous. In a busy one that would make it look fuller than it is.
bool isSparse(const SlotScene& scene) {
    return scene.held.size() <= 8 || std::uint64_t{scene.usedSlots} * 100 < scene.poolSlots;
}

void paintHeld(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const SlotScene& scene = *place.scene;
    for (const SlotMarks& marks : marksOf(scene.held, place.grid, isSparse(scene) ? qRound(type / 4) : 1)) {
        const QColor color = blend(canvas.theme.colorOf(marks.direction, marks.role), canvas.theme.freeSlot,
                                   0.8 * marks.shade / trailShades);
        for (const QRectF& rect : marks.rects) {
            if (scene.held.size() <= 8 && rect.width() < type / 2 && rect.height() < type / 2) {
                canvas.box(rect.adjusted(-3, -3, 3, 3), type, withAlpha(color, 0.3));
            }
        }
        fillSharp(canvas.painter, marks.rects, color);
    }
}

/// Gaps in the background's colour cut the bars into segments and slots, where they are large enough.
void paintGaps(const Canvas& canvas, const SlotGrid& grid) {
    const QRectF map = grid.rect();
    const QSizeF cell = grid.cell();
    const double thickness = std::clamp(std::floor(std::min(cell.width(), cell.height()) / 7), 1.0, 4.0);
    const std::uint32_t folds = grid.slotsPerSegment() / grid.slotsPerLine();
    std::vector<QRectF> gaps;
    if (cell.height() >= 2) {
        for (std::uint32_t line = 1; line < grid.segmentsPerColumn() * folds; ++line) {
            const double height = folds > 1 && line % folds == 0 ? thickness * 2 + 2 : thickness;
            gaps.emplace_back(map.left(), std::round(map.top() + line * cell.height() - height / 2),
                              map.width(), height);
        }
    }
    if (cell.width() >= 4) {
        for (std::uint32_t column = 0; column < grid.columns(); ++column) {
            const double left = grid.columnRect(column).left();
            for (SlotCount slot = 1; slot < grid.slotsPerLine(); ++slot) {
                gaps.emplace_back(std::round(left + slot * cell.width() - thickness / 2), map.top(),
                                  thickness, map.height());
            }
        }
    }
    fillSharp(canvas.painter, gaps,
              cell.height() >= 4
                  ? canvas.theme.panel
                  : withAlpha(canvas.theme.isDark ? canvas.theme.border : canvas.theme.panel, 0.5));
}

void paintDirections(const Canvas& canvas, const SlotMapPlace& place, double size) {
    const SlotRun shown = place.grid.shown();
    canvas.painter.setRenderHint(QPainter::Antialiasing, place.scene->usedSlots <= 2 * segmentSlots);
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(signColor());
    for (const OwnedRun& owned : place.scene->held) {
        for (SlotIndex slot = std::max(owned.run.first, shown.first);
             slot < std::min(owned.run.end(), shown.end()); ++slot) {
            canvas.painter.drawConvexPolygon(
                directionSign(owned.direction, owned.role, place.grid.rectOf(slot).center().toPoint(), size));
        }
    }
    canvas.painter.setRenderHint(QPainter::Antialiasing);
}

void paintAreas(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const SlotGrid& grid = place.grid;
    const auto isShown = [shown = grid.shown()](SlotIndex slot) {
        return slot >= shown.first && slot < shown.end();
    };
    std::vector<QRectF> borders;
    std::vector<QRectF> cursors;
    for (const AreaState& area : place.scene->areas) {
        const double height = grid.cell().height() * area.extent.length / grid.slotsPerLine();
        if (isShown(area.extent.first) && height >= 5) {
            if (const QRectF start = grid.rectOf(area.extent.first); start.top() > grid.rect().top() + 1) {
                borders.emplace_back(start.left(), std::round(start.top()) - 1,
                                     start.width() * grid.slotsPerLine(), grid.cell().height() >= 6 ? 2 : 1);
            }
        }
        if (const SlotIndex cursor = area.extent.first + area.cursor; isShown(cursor)) {
            const QRectF slot = grid.rectOf(cursor);
            cursors.emplace_back(std::round(slot.left()), std::round(slot.top()), 1,
                                 std::max(2.0, std::round(slot.height())));
        }
    }
    const Theme& theme = canvas.theme;
    fillSharp(canvas.painter, borders,
              blend(theme.freeSlot, theme.mutedText, grid.cell().height() >= 6 ? 1 : 0.45));
    fillSharp(canvas.painter, cursors, theme.accent);
    if (cursors.size() <= 64) {
        for (const QRectF& cursor : cursors) {
            const double size = type * (cursors.size() <= 16 ? 0.55 : 0.4);
            paintCursorSign(
                canvas, {cursor.center().x(), std::max(cursor.top(), grid.rect().top() + size / 2)}, size);
        }
    }
}

void paintSelection(const Canvas& canvas, const SlotMapPlace& place) {
    std::vector<QRectF> rects;
    for (const auto* runs : {&place.scene->held, &place.scene->trail}) {
        for (const OwnedRun& owned : *runs) {
            if (owned.request == place.scene->selected) {
                place.grid.addRects(owned.run, rects);
            }
        }
    }
    std::vector<QRectF> outlines;
    for (QRectF rect : rects) {
        rect.adjust(-2, -2, 3, 3);
        std::erase_if(outlines, [&rect](const QRectF& other) {
            const bool touches = other.intersects(rect);
            rect = touches ? rect | other : rect;
            return touches;
        });
        outlines.push_back(rect);
    }
    for (const QRectF& outline : outlines) {
        canvas.box((outline & place.grid.rect().adjusted(0, -2, 0, 2)).toRect(), 3, {}, canvas.theme.text);
    }
}

void paintPool(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const QSizeF cell = place.grid.cell();
    paintTrail(canvas, place);
    if (std::min(cell.width(), cell.height()) < 4 && isSparse(*place.scene)) {
        // Marks this small go on top, or a gap or a cursor would hide them.
        paintGaps(canvas, place.grid);
        paintAreas(canvas, place, type);
        paintHeld(canvas, place, type);
    } else {
        paintHeld(canvas, place, type);
        paintGaps(canvas, place.grid);
        paintAreas(canvas, place, type);
    }
    if (const double side = std::min(cell.width(), cell.height()); side >= type * 0.9) {
        paintDirections(canvas, place, side * 0.42);
    }
    paintSelection(canvas, place);
}

} // namespace

void paintSlotMaps(QPainter& painter, const SlotLayout& layout, const Theme& theme) {
    const Canvas canvas(painter, theme);
    for (const SlotMapPlace& place : layout.maps) {
        if (place.grid.columns() > 0) {
            paintFreeSlots(canvas, place);
            if (!place.scene->dark()) {
                paintPool(canvas, place, layout.type);
            }
        }
        paintSlotLabels(canvas, place, layout.type);
    }
}

void paintSlotMap(QPainter& painter, const QRectF& rect, const SlotScene& scene, const Theme& theme,
                  const SlotScene* baseline) {
    const SlotLayout layout = layOutSlots(rect, scene, baseline, SlotMedium::Figure);
    paintSlotMaps(painter, layout, theme);
    paintSlotLegend(painter, layout, {}, theme);
}

} // namespace bouncescope
