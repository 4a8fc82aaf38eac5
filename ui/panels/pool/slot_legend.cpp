#include "ui/panels/pool/slot_legend.h"

#include "ui/panels/pool/slot_marks.h"

#include <QPainter>
#include <QPolygonF>
#include <QStringList>

#include <algorithm>
#include <cmath>

namespace bouncescope {

QPolygonF directionSign(Direction direction, BufferRole role, QPointF centre, double size) {
    const double half = size / 2;
    if (role == BufferRole::Descriptors) {
        return QRectF(centre - QPointF(half, half) * 0.7, centre + QPointF(half, half) * 0.7);
    }
    const double ahead = direction == Direction::ToDevice ? half : -half;
    return {centre + QPointF(ahead, 0), centre + QPointF(-ahead * 0.7, -half),
            centre + QPointF(-ahead * 0.7, half)};
}

QColor signColor() {
    return withAlpha(Theme::dark().well, 0.6);
}

void paintCursorSign(const Canvas& canvas, QPointF tip, double size) {
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(canvas.theme.accent);
    canvas.painter.drawPolygon(
        QPolygonF{tip, tip + QPointF(-size * 0.6, -size), tip + QPointF(size * 0.6, -size)});
}

void paintSlotLegend(QPainter& painter, const SlotLayout& layout, const QString& hint, const Theme& theme) {
    const Canvas canvas(painter, theme);
    const QRectF row = layout.legend.adjusted(0, layout.type * 0.4, 0, 0);
    const Lettering words{std::floor(std::min(layout.type, row.width() / 42)), theme.mutedText};
    const double side = words.pixels * 0.95;
    double left = row.left();
    const auto entry = [&](const QString& name) {
        const QRectF swatch(left, row.center().y() - side / 2, side, side);
        const double width = widthOf(name, words);
        canvas.line({left + side * 1.4, row.top(), width + 1, row.height()}, name, words, Qt::AlignLeft);
        left += side * 1.4 + width + words.pixels;
        return swatch;
    };
    const auto heldEntry = [&](const QString& name, Direction direction, BufferRole role) {
        const QRectF swatch = entry(name);
        canvas.box(swatch, 2, theme.colorOf(direction, role));
        painter.setBrush(signColor());
        painter.drawPolygon(directionSign(direction, role, swatch.center(), side / 2));
    };
    heldEntry("to device", Direction::ToDevice, BufferRole::Payload);
    heldEntry("from device", Direction::FromDevice, BufferRole::Payload);
    heldEntry("descriptors", Direction::ToDevice, BufferRole::Descriptors);
    canvas.box(entry("just freed"), 2, blend(theme.freeSlot, theme.fromDevice, 0.3));
    canvas.box(entry("free"), 2, theme.freeSlot, theme.border);
    paintCursorSign(canvas, entry("cursor").center() + QPointF(0, side * 0.4), side * 0.8);

    const SlotCount segment = layout.maps.back().grid.slotsPerSegment();
    const SlotCount rows = segment / layout.maps.back().grid.slotsPerLine();
    QString unit = rows > 1 ? QString("%1 rows are a segment").arg(rows)
                            : QString("a row is a %1-slot segment").arg(segment);
    if (const SlotCount other = layout.maps.front().grid.slotsPerSegment(); other != segment) {
        unit = QString("segments of %1 and %2 slots").arg(other).arg(segment);
    } else if (rows > 1 && segment != segmentSlots) {
        unit = QString("%1 rows are a %2-slot segment").arg(rows).arg(segment);
    }
    if (needsTiles(layout.maps.back().scene->held, layout.maps.back().grid)) {
        unit = "shaded by the share in use";
    }
    for (const QString& remark : QStringList{hint.isEmpty() ? unit : unit + "  ·  " + hint, hint, unit}) {
        if (!remark.isEmpty() && widthOf(remark, words) <= row.right() - left &&
            layout.maps.back().grid.columns() > 0) {
            canvas.line(row, remark, words, Qt::AlignRight);
            break;
        }
    }
}

} // namespace bouncescope
