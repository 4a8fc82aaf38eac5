#pragma once

#include "core/run/result/detail_source.h"
#include "ui/panels/pool/slot_grid.h"

namespace bouncescope {

inline constexpr int trailShades = 12;
/// Beyond this many runs in view they are not drawn one by one. Tiles of slots are shaded by how full
/// they are instead, which bounds the cost of a frame and the size of an SVG.
inline constexpr std::size_t mostSlotMarks = 4200;

/// Rectangles that are drawn in one colour.
struct SlotMarks {
    Direction direction = Direction::ToDevice;
    BufferRole role = BufferRole::Payload;
    int shade = 0; ///< 0 for the freshest and fullest, up to trailShades - 1
    std::vector<QRectF> rects;
};

bool needsTiles(const std::vector<OwnedRun>& runs, const SlotGrid& grid);

/// Runs as whole pixels, in drawing order. None is smaller than `smallest`, so a lone slot is never lost.
std::vector<SlotMarks> marksOf(const std::vector<OwnedRun>& runs, const SlotGrid& grid, int smallest);

} // namespace bouncescope
