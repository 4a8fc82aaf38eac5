#include "core/machine/swiotlb/search_plan.h"

#include <algorithm>

namespace bouncescope {
namespace {

constexpr std::uint64_t withinSlot = slotSize.count() - 1;

std::uint32_t slotsCovering(std::uint64_t mask) {
    return static_cast<std::uint32_t>(mask / slotSize.count() + 1);
}

SearchPlan planStrided(const Need& need) {
    const Bytes span = need.size + Bytes{need.original.value & need.minAlignMask & withinSlot};
    const std::uint64_t match = need.minAlignMask & ~(need.allocAlignMask | withinSlot);
    const std::uint32_t stride = slotsCovering(match) * (span >= pageSize ? 2 : 1);
    return {.length = slotsFor(span),
            .stride = std::max(stride, slotsCovering(need.allocAlignMask)),
            .matchBits = match,
            .reportedSize = need.size};
}

SearchPlan planAligned(const Need& need) {
    const std::uint64_t offset = need.original.value & need.minAlignMask & (need.allocAlignMask | withinSlot);
    const Bytes span{(need.size.count() + offset + need.allocAlignMask) &
                     ~std::uint64_t{need.allocAlignMask}};
    const bool pageAligned = need.allocAlignMask == 0 && need.minAlignMask == 0 && span >= pageSize;
    const std::uint64_t align = (pageAligned ? pageSize.count() - 1 : need.allocAlignMask) | withinSlot;
    const std::uint64_t match = need.minAlignMask & ~align;
    return {.length = slotsFor(span),
            .padding = static_cast<SlotCount>(offset / slotSize.count()),
            .stride = slotsCovering(std::max(align, match)),
            .zeroBits = align,
            .matchBits = match,
            .reportedSize = span};
}

} // namespace

SearchPlan planSearch(const Need& need, SearchRule rule) {
    SearchPlan plan = rule == SearchRule::Strided ? planStrided(need) : planAligned(need);
    // A coherent allocation has no original buffer, and so nothing to match.
    if (need.original.value == 0) {
        plan.matchBits = 0;
    }
    plan.wantedBits = need.original.value & plan.matchBits;
    plan.length = std::max<std::uint64_t>(plan.length, 1);
    return plan;
}

} // namespace bouncescope
