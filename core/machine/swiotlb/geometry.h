#pragma once

#include "core/base/units.h"

namespace bouncescope {

inline constexpr Bytes slotSize = 2_KiB;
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
enum class SearchRule {
    Strided, ///< up to 6.1: alignment follows from the stride
    Aligned, ///< 6.12: every candidate's address is checked, and runs may start with padding
};

} // namespace bouncescope
