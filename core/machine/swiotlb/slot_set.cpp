#include "core/machine/swiotlb/slot_set.h"

#include <algorithm>
#include <bit>

namespace bouncescope {

inline SlotSet::Bits SlotSet::bitsOf(SlotRun run) {
    return (~Bits{0} >> (blockSlots - run.length)) << (run.first % blockSlots);
}

inline std::size_t SlotSet::positionOf(std::uint32_t index) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(busy_, index, {}, &Block::index) -
                                    busy_.begin());
}

inline bool SlotSet::isFreeInBlock(SlotRun run) const {
    const std::uint32_t index = run.first / blockSlots;
    const std::size_t at = positionOf(index);
    return at == busy_.size() || busy_[at].index != index || (busy_[at].taken & bitsOf(run)) == 0;
}

inline void SlotSet::takeInBlock(SlotRun run) {
    const std::uint32_t index = run.first / blockSlots;
    const std::size_t at = positionOf(index);
    if (at == busy_.size() || busy_[at].index != index) {
        busy_.insert(busy_.begin() + static_cast<std::ptrdiff_t>(at), Block{0, index});
    }
    busy_[at].taken |= bitsOf(run);
}

inline void SlotSet::giveInBlock(SlotRun run) {
    const std::uint32_t index = run.first / blockSlots;
    const std::size_t at = positionOf(index);
    if (at == busy_.size() || busy_[at].index != index) {
        return;
    }
    busy_[at].taken &= ~bitsOf(run);
    if (busy_[at].taken == 0) {
        busy_.erase(busy_.begin() + static_cast<std::ptrdiff_t>(at));
    }
}

template <typename Visit>
void SlotSet::forEachPart(SlotRun run, Visit visit) {
    for (SlotIndex first = run.first; first < run.end();) {
        const SlotRun part{first, std::min(run.end() - first, blockSlots - first % blockSlots)};
        visit(part);
        first = part.end();
    }
}

bool SlotSet::isFree(SlotRun run) const {
    if ((run.first & (segment_ - 1)) + run.length > segment_) {
        return false;
    }
    if (isInOneBlock(run)) {
        return isFreeInBlock(run);
    }
    bool allFree = true;
    forEachPart(run, [&](SlotRun part) { allFree = allFree && isFreeInBlock(part); });
    return allFree;
}

void SlotSet::take(SlotRun run) {
    if (isInOneBlock(run)) {
        takeInBlock(run);
    } else {
        forEachPart(run, [this](SlotRun part) { takeInBlock(part); });
    }
}

void SlotSet::give(SlotRun run) {
    if (isInOneBlock(run)) {
        giveInBlock(run);
    } else {
        forEachPart(run, [this](SlotRun part) { giveInBlock(part); });
    }
}

SlotCount SlotSet::longestRunBetween(SlotIndex from, SlotIndex to) const {
    if (to <= from) {
        return 0;
    }
    const SlotIndex boundary = std::min(to, (from + segment_ - 1) & ~(segment_ - 1));
    return std::max(boundary - from, std::min(segment_, to - boundary));
}

SlotCount SlotSet::largestFreeRun(SlotCount slotCount) const {
    if (busy_.size() < slotCount / std::max(segment_, blockSlots)) {
        return segment_;
    }
    const auto zerosBelow = [](Bits bits) {
        const auto low = static_cast<std::uint64_t>(bits);
        return static_cast<SlotCount>(low != 0
                                          ? std::countr_zero(low)
                                          : 64 + std::countr_zero(static_cast<std::uint64_t>(bits >> 64U)));
    };
    SlotCount largest = 0;
    SlotIndex freeFrom = 0;
    for (const Block& block : busy_) {
        for (Bits taken = block.taken; taken != 0;) {
            const SlotIndex start = block.index * blockSlots;
            largest = std::max(largest, longestRunBetween(freeFrom, start + zerosBelow(taken)));
            // Adding the lowest set bit carries through its stretch of taken slots, to the next free one.
            const Bits carried = taken + (taken & (~taken + 1));
            freeFrom = start + zerosBelow(carried);
            taken &= carried;
        }
    }
    return std::max(largest, longestRunBetween(freeFrom, slotCount));
}

} // namespace bouncescope
