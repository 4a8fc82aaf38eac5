#pragma once

#include "ui/kit/theme/theme.h"
#include "ui/panels/pool/slot_layout.h"

class QPainter;

namespace bouncescope {

/// The whole pool with its figures and legend, to go on the theme's panel colour. With a baseline, that
/// is A on the left and `scene` is B.
void paintSlotMap(QPainter& painter, const QRectF& rect, const SlotScene& scene, const Theme& theme,
                  const SlotScene* baseline = nullptr);

/// The maps alone, without the legend.
void paintSlotMaps(QPainter& painter, const SlotLayout& layout, const Theme& theme);

} // namespace bouncescope
