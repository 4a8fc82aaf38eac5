#include "ui/panels/pool/slot_legend.h"

#include <QPainter>
#include <QPolygonF>
#include <QStringList>

#include <algorithm>
#include <array>
#include <cmath>

namespace bouncescope {

void paintCursorSign(const Canvas& canvas, QPointF tip, double size) {
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(canvas.theme.accent);
    canvas.painter.drawPolygon(
        QPolygonF{tip, tip + QPointF(-size * 0.6, -size), tip + QPointF(size * 0.6, -size)});
}

void paintSlotLegend(QPainter& painter, const SlotLayout& layout, const QString& hint, const Theme& theme) {
    const Canvas canvas(painter, theme);
    const QRectF row = layout.legend.adjusted(0, layout.type * 0.4, 0, 0);
    const std::array<std::pair<QString, QColor>, 6> keys{
        {{"to device", theme.toDevice},
         {"from device", theme.fromDevice},
         {"descriptors", theme.descriptors},
         {"just freed", blend(theme.freeSlot, theme.fromDevice, 0.35)},
         {"free", theme.freeSlot},
         {"cursor", QColor()}}};
    Lettering words{layout.type, theme.mutedText};
    words.pixels = std::floor(std::min(words.pixels, row.width() / 42));
    const double swatch = words.pixels * 0.85;
    double left = row.left();
    for (const auto& [name, color] : keys) {
        const QRectF square(left, row.center().y() - swatch / 2, swatch, swatch);
        if (color.isValid()) {
            canvas.box(square, 2, color, color == theme.freeSlot ? theme.border : QColor());
        } else {
            paintCursorSign(canvas, {square.center().x(), square.bottom() - 1}, swatch * 0.8);
        }
        const double width = widthOf(name, words);
        left += swatch * 1.5;
        canvas.line({left, row.top(), width + 1, row.height()}, name, words, Qt::AlignLeft);
        left += width + words.pixels;
    }
    const bool folded = layout.maps.back().grid.slotsPerLine() < segmentSlots;
    const QString unit = folded ? "a block is a segment of 128" : "a bar is a segment of 128";
    for (const QString& remark : QStringList{hint.isEmpty() ? unit : unit + "  ·  " + hint, hint, unit}) {
        if (!remark.isEmpty() && widthOf(remark, words) <= row.right() - left &&
            layout.maps.back().grid.columns() > 0) {
            canvas.line(row, remark, words, Qt::AlignRight);
            break;
        }
    }
}

} // namespace bouncescope
