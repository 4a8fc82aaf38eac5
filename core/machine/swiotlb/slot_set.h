#pragma once

#include "core/machine/swiotlb/geometry.h"

#include <vector>

namespace bouncescope {

/// The slots in use. Only blocks that hold one are stored, so that neither a copy nor a query grows with
/// the pool.
class SlotSet {
public:
    explicit SlotSet(SlotCount segment = segmentSlots) : segment_(segment) {}

    /// False also for a run that would cross a segment.
    [[nodiscard]] bool isFree(SlotRun run) const;
    void take(SlotRun run);
    void give(SlotRun run);
    /// The longest run that one mapping could still get in a pool of `slotCount`, alignment aside.
    [[nodiscard]] SlotCount largestFreeRun(SlotCount slotCount) const;

private:
    __extension__ using Bits = unsigned __int128;
    /// A real kernel's segment is exactly one block.
    static constexpr SlotCount blockSlots = 128;
    struct Block {
        Bits taken = 0;
        std::uint32_t index = 0;
    };

    /// Calls `visit` with the run's part in each block. Only a longer segment has runs of several parts, so
    /// this stays out of the usual path.
    template <typename Visit>
    [[gnu::noinline]] static void forEachPart(SlotRun run, Visit visit);
    static bool isInOneBlock(SlotRun run) { return run.first % blockSlots + run.length <= blockSlots; }

    // Each of these takes a run within one block.
    static Bits bitsOf(SlotRun run);
    [[nodiscard]] bool isFreeInBlock(SlotRun run) const;
    void takeInBlock(SlotRun run);
    void giveInBlock(SlotRun run);

    [[nodiscard]] std::size_t positionOf(std::uint32_t index) const;
    [[nodiscard]] SlotCount longestRunBetween(SlotIndex from, SlotIndex to) const;

    std::vector<Block> busy_; ///< sorted by index
    SlotCount segment_;
};

} // namespace bouncescope
