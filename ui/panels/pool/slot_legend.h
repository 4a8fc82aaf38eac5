#pragma once

#include "ui/kit/paint/canvas.h"
#include "ui/panels/pool/slot_layout.h"

#include <QPolygonF>

namespace bouncescope {

/// The key to the colours, and on the right what a bar is, then `hint`, as far as there is room.
void paintSlotLegend(QPainter& painter, const SlotLayout& layout, const QString& hint, const Theme& theme);

/// Tells directions apart without colour: it points right to the device, left from it, and descriptors
/// have a square.
QPolygonF directionSign(Direction direction, BufferRole role, QPointF centre, double size);
QColor signColor();

/// Points down at where an area's next search starts.
void paintCursorSign(const Canvas& canvas, QPointF tip, double size);

} // namespace bouncescope
