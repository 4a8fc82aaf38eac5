#include "core/machine/swiotlb/slot_set.h"

#include <algorithm>

namespace bouncescope {

SlotSet::Bits SlotSet::bitsOf(SlotRun run) {
    return (~Bits{0} >> (segmentSlots - run.length)) << (run.first % segmentSlots);
}

std::size_t SlotSet::positionOf(std::uint32_t index) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(busy_, index, {}, &Segment::index) -
                                    busy_.begin());
}

bool SlotSet::isFree(SlotRun run) const {
    if (run.first % segmentSlots + run.length > segmentSlots) {
        return false;
    }
    const std::uint32_t index = run.first / segmentSlots;
    const std::size_t at = positionOf(index);
    return at == busy_.size() || busy_[at].index != index || (busy_[at].taken & bitsOf(run)) == 0;
}

void SlotSet::take(SlotRun run) {
    const std::uint32_t index = run.first / segmentSlots;
    const std::size_t at = positionOf(index);
    if (at == busy_.size() || busy_[at].index != index) {
        busy_.insert(busy_.begin() + static_cast<std::ptrdiff_t>(at), Segment{0, index});
    }
    busy_[at].taken |= bitsOf(run);
}

void SlotSet::give(SlotRun run) {
    const std::uint32_t index = run.first / segmentSlots;
    const std::size_t at = positionOf(index);
    if (at == busy_.size() || busy_[at].index != index) {
        return;
    }
    busy_[at].taken &= ~bitsOf(run);
    if (busy_[at].taken == 0) {
        busy_.erase(busy_.begin() + static_cast<std::ptrdiff_t>(at));
    }
}

SlotCount SlotSet::largestFreeRun(SlotCount slotCount) const {
    if (busy_.size() < slotCount / segmentSlots) {
        return segmentSlots;
    }
    SlotCount largest = 0;
    for (const Segment& segment : busy_) {
        // Each shift shortens every free run by one.
        SlotCount length = 0;
        for (Bits free = ~segment.taken; free != 0; free &= free >> 1U) {
            ++length;
        }
        largest = std::max(largest, length);
    }
    return largest;
}

} // namespace bouncescope
