#pragma once

#include "core/base/units.h"

namespace bouncescope {

inline constexpr Bytes slotSize = 2_KiB;
/// Of every real kernel. Code that a patched kernel can reach asks Geometry::segment instead.
inline constexpr SlotCount segmentSlots = 128;
/// A run never crosses a segment, so this holds however large the pool is.
inline constexpr Bytes largestMapping = slotSize * segmentSlots;
inline constexpr SlotCount defaultPoolSlots = 32768;

constexpr std::uint64_t slotsFor(Bytes size) {
    return divideUp(size.count(), slotSize.count());
}

/// A run of adjacent slots that holds one mapping. It never crosses a segment.
struct SlotRun {
    SlotIndex first = 0;
    SlotCount length = 0;

    [[nodiscard]] constexpr SlotIndex end() const { return first + length; }
    bool operator==(const SlotRun&) const = default;
};

/// No slots means no pool.
struct Geometry {
    SlotCount slotCount = 0;
    std::uint32_t areas = 0;
    Address base;
    SlotCount segment = segmentSlots; ///< a power of two

    [[nodiscard]] constexpr Bytes size() const { return slotSize * slotCount; }
    bool operator==(const Geometry&) const = default;
};

/// A part of the pool with a lock and a next-fit cursor of its own.
struct AreaState {
    SlotRun extent;
    SlotCount used = 0;
    SlotIndex cursor = 0; ///< from the area's first slot

    bool operator==(const AreaState&) const = default;
};

/// How a kernel walks an area in search of free slots.
enum class SearchWalk {
    Strided, ///< from a multiple of the stride, so that alignment follows from the stride
    Matched, ///< from the cursor; a large request takes a slot that lies in its page as the buffer does
    Aligned, ///< from the cursor; every candidate's address is checked
    /// As Aligned, but over the free slots, newest first. No released kernel has it.
    LastFreedFirst,
};

/// One kernel's search on one machine. The defaults are the newest kernel's.
struct SearchRule {
    SearchWalk walk = SearchWalk::Aligned;
    bool keepsOffset = true;       ///< it heeds min_align_mask
    bool padsRuns = true;          ///< a run may start with slots that hold no data
    bool reportsPaddedSize = true; ///< in the "buffer is full" message
    bool poolByPool = false;       ///< it tries every area of one pool before the next pool
    Bytes pageSize = 4_KiB;

    bool operator==(const SearchRule&) const = default;
};

inline constexpr SearchRule alignedSearch;
inline constexpr SearchRule stridedSearch{
    .walk = SearchWalk::Strided, .padsRuns = false, .reportsPaddedSize = false};

} // namespace bouncescope
