#pragma once

#include "core/machine/swiotlb/geometry.h"

#include <vector>

namespace bouncescope {

/// The slots in use. Only segments that hold one are stored, so that neither a copy nor a query
/// grows with the pool.
class SlotSet {
public:
    /// False also for a run that would cross a segment.
    [[nodiscard]] bool isFree(SlotRun run) const;
    void take(SlotRun run);
    void give(SlotRun run);
    /// The longest run that one mapping could still get in a pool of `slotCount`, alignment aside.
    [[nodiscard]] SlotCount largestFreeRun(SlotCount slotCount) const;

private:
    __extension__ using Bits = unsigned __int128;
    struct Segment {
        Bits taken = 0;
        std::uint32_t index = 0;
    };

    static Bits bitsOf(SlotRun run);
    [[nodiscard]] std::size_t positionOf(std::uint32_t index) const;

    std::vector<Segment> busy_; ///< sorted by index
};

} // namespace bouncescope
