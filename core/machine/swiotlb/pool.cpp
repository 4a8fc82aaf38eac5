#include "core/machine/swiotlb/pool.h"

#include <algorithm>

namespace bouncescope {
Pool::Pool(Geometry geometry, SearchRule rule) : geometry_(geometry), rule_(rule) {
    for (std::uint32_t area = 0; area < geometry.areas; ++area) {
        const SlotCount length = geometry.slotCount / geometry.areas;
        areas_.push_back({.extent = {area * length, length}});
    }
}

std::variant<Grant, Refusal> Pool::allocate(const Need& need, CpuId cpu) {
    const SearchPlan plan = planFor(need);
    for (std::uint32_t tried = 0; tried < geometry_.areas && plan.length <= segmentSlots; ++tried) {
        if (const auto run = takeFrom(areaToSearch(cpu, tried), plan).run) {
            return Grant{*run, plan.padding};
        }
    }
    if (!couldHold(plan)) {
        return Refusal::TooLarge;
    }
    return isExhausted(used_, slotCount(), plan.length) ? Refusal::Exhausted : Refusal::Fragmented;
}

std::uint32_t Pool::areaToSearch(CpuId cpu, std::uint32_t tried) const {
    // The kernel masks instead of dividing, which matters only when areas are not a power of two.
    const std::uint32_t area = (cpu & (geometry_.areas - 1)) + tried;
    return area >= geometry_.areas ? area - geometry_.areas : area;
}

AreaSearch Pool::takeFrom(std::uint32_t areaIndex, const SearchPlan& plan) {
    AreaState& area = areas_[areaIndex];
    AreaSearch search;
    const SlotCount size = area.extent.length;
    const auto length = static_cast<SlotCount>(plan.length);
    if (length > size - area.used) {
        return search;
    }
    const auto wrap = [size](std::uint32_t index) { return index >= size ? 0 : index; };
    const bool strided = rule_.walk == SearchWalk::Strided;
    const std::uint32_t start =
        strided ? wrap((area.cursor + plan.stride - 1) & ~(plan.stride - 1)) : area.cursor;
    // A strided kernel stops only back at its start, and spins if it steps over it. Two laps try
    // every candidate that it would.
    const std::uint64_t budget = strided ? 2 * std::uint64_t{size} + plan.stride : size;
    std::uint32_t index = start;
    for (std::uint64_t walked = 0; walked < budget;) {
        ++search.examined;
        const SlotRun run{area.extent.first + index, length};
        const bool aligned = plan.accepts(addressOf(run.first));
        if (aligned && taken_.isFree(run)) {
            taken_.take(run);
            area.used += length;
            used_ += length;
            area.cursor = wrap(index + length);
            search.run = run;
            break;
        }
        const std::uint32_t step = aligned ? plan.stride : 1;
        walked += step;
        index = wrap(index + step);
        if (strided && index == start) {
            break;
        }
    }
    return search;
}

bool Pool::couldHold(const SearchPlan& plan) const {
    // Alignment can push a run that would just fit over the end of every segment.
    SlotIndex earliest = 0;
    while (earliest < segmentSlots && !plan.accepts(addressOf(earliest))) {
        ++earliest;
    }
    return earliest % segmentSlots + plan.length <= segmentSlots;
}

void Pool::release(SlotRun run) {
    taken_.give(run);
    areas_[areaOf(run.first)].used -= run.length;
    used_ -= run.length;
}

} // namespace bouncescope
