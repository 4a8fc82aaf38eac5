#pragma once

#include "ui/kit/paint/canvas.h"
#include "ui/panels/pool/slot_layout.h"

namespace bouncescope {

/// The words around and over one map: its figures, its ruler, its last failure and why it is dark.
void paintSlotLabels(const Canvas& canvas, const SlotMapPlace& place, double type);

} // namespace bouncescope
