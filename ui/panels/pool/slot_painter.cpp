#include "ui/panels/pool/slot_painter.h"

#include "core/base/format.h"
#include "ui/panels/pool/slot_legend.h"
#include "ui/panels/pool/slot_marks.h"

#include <QPainter>
#include <QPen>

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
    for (std::uint32_t column = 0; column < place.grid.columns(); ++column) {
        columns.push_back(place.grid.columnRect(column));
    }
    const Theme& theme = canvas.theme;
    fillSharp(canvas.painter, columns,
              place.scene->dark() ? blend(theme.well, theme.freeSlot, 0.25) : theme.freeSlot);
}

void paintTrail(const Canvas& canvas, const SlotMapPlace& place) {
    const Theme& theme = canvas.theme;
    for (const SlotMarks& marks : marksOf(place.scene->trail, place.grid, 1)) {
        const double fresh = 1 - static_cast<double>(marks.shade) / trailShades;
        fillSharp(
            canvas.painter, marks.rects,
            blend(theme.freeSlot, theme.colorOf(marks.direction, marks.role), 0.03 + 0.4 * fresh * fresh));
    }
}

void paintHeld(const Canvas& canvas, const SlotMapPlace& place, double type) {
    // A few marks can be generous; many would make the pool look fuller than it is.
    const bool sparse = place.scene->held.size() <= 64;
    for (const SlotMarks& marks : marksOf(place.scene->held, place.grid, sparse ? qRound(type / 4) : 1)) {
        fillSharp(canvas.painter, marks.rects, canvas.theme.colorOf(marks.direction, marks.role));
    }
}

/// Gaps in the background's colour cut the bars into segments and slots, where they are large enough.
void paintGaps(const Canvas& canvas, const SlotGrid& grid) {
    const QRectF map = grid.rect();
    const QSizeF cell = grid.cell();
    const double thickness = std::clamp(std::floor(std::min(cell.width(), cell.height()) / 7), 1.0, 4.0);
    const std::uint32_t folds = segmentSlots / grid.slotsPerLine();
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
    fillSharp(canvas.painter, gaps, withAlpha(canvas.theme.panel, cell.height() >= 4 ? 1 : 0.4));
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
                                     start.width() * grid.slotsPerLine(), 1);
            }
        }
        if (const SlotIndex cursor = area.extent.first + area.cursor;
            isShown(cursor) && !place.scene->dark()) {
            const QRectF slot = grid.rectOf(cursor);
            cursors.emplace_back(std::round(slot.left()), std::round(slot.top()), 1,
                                 std::max(2.0, std::round(slot.height())));
        }
    }
    const Theme& theme = canvas.theme;
    fillSharp(canvas.painter, borders,
              blend(theme.freeSlot, theme.mutedText, place.scene->dark() ? 0.1 : 0.45));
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

void paintRuler(const Canvas& canvas, const SlotMapPlace& place, double type) {
    const Lettering words{type * 0.85, canvas.theme.mutedText};
    const SlotGrid& grid = place.grid;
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
            const QString longer =
                label + "  ·  " + areasOf(*place.scene, {first, grid.slotsOfColumn(last).end() - first});
            label = room.width() >= type * 13 ? longer : label;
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

void paintSlotMaps(QPainter& painter, const SlotLayout& layout, const Theme& theme) {
    const Canvas canvas(painter, theme);
    for (const SlotMapPlace& place : layout.maps) {
        if (place.grid.columns() > 0) {
            paintFreeSlots(canvas, place);
            if (!place.scene->dark()) {
                paintTrail(canvas, place);
                paintHeld(canvas, place, layout.type);
                paintGaps(canvas, place.grid);
            }
            paintAreas(canvas, place, layout.type);
            paintSelection(canvas, place);
        }
        if (!place.ruler.isEmpty()) {
            paintRuler(canvas, place, layout.type);
        }
        if (place.scene->dark()) {
            paintDarkness(canvas, place, layout.type);
        }
        paintSurround(canvas, place, layout.type);
    }
}

void paintSlotMap(QPainter& painter, const QRectF& rect, const SlotScene& scene, const Theme& theme,
                  const SlotScene* baseline) {
    const SlotLayout layout = layOutSlots(rect, scene, baseline, SlotMedium::Figure);
    paintSlotMaps(painter, layout, theme);
    paintSlotLegend(painter, layout, {}, theme);
}

} // namespace bouncescope
