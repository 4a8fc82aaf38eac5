#include "core/machine/swiotlb/pool.h"

#include <algorithm>

namespace bouncescope {
namespace {

/// An added pool is one block from the page allocator, whose largest is 4 MiB.
constexpr SlotCount largestAddedPool = 2048;

} // namespace

Pool::Pool(Geometry geometry, SearchRule rule) : first_(geometry), rule_(rule) {
    added_.slotCount = std::min(geometry.slotCount, largestAddedPool);
    added_.areas = std::min(geometry.areas, added_.slotCount / segmentSlots);
    addAreas(geometry.slotCount, geometry.areas);
}

void Pool::addAreas(SlotCount slotCount, std::uint32_t areas) {
    for (std::uint32_t area = 0; area < areas; ++area) {
        areas_.push_back({.extent = {slotCount_ + area * (slotCount / areas), slotCount / areas}});
    }
    slotCount_ += slotCount;
}

void Pool::grow() {
    addAreas(added_.slotCount, added_.areas);
    ++addedPools_;
}

std::uint32_t Pool::areaOf(SlotIndex slot) const {
    const auto after =
        std::ranges::upper_bound(areas_, slot, {}, [](const AreaState& area) { return area.extent.first; });
    return static_cast<std::uint32_t>(after - areas_.begin() - 1);
}

std::variant<Grant, Refusal> Pool::allocate(const Need& need, CpuId cpu) {
    const SearchPlan plan = planSearch(need, rule_);
    visits_.clear();
    if (plan.length > segmentSlots) {
        return Refusal::TooLarge;
    }
    for (std::uint32_t offset = 0; offset < first_.areas; ++offset) {
        for (std::uint32_t newer = addedPools_; newer > 0 && offset < added_.areas; --newer) {
            const std::uint32_t area =
                first_.areas + (newer - 1) * added_.areas + ((cpu + offset) & (added_.areas - 1));
            if (const auto run = takeFrom(area, plan)) {
                return Grant{*run, plan.padding};
            }
        }
        // The kernel masks instead of dividing, which matters only when areas are not a power of two.
        std::uint32_t area = (cpu & (first_.areas - 1)) + offset;
        area -= area >= first_.areas ? first_.areas : 0;
        if (const auto run = takeFrom(area, plan)) {
            return Grant{*run, plan.padding};
        }
    }
    return refusalOf(plan);
}

std::optional<SlotRun> Pool::takeFrom(std::uint32_t areaIndex, const SearchPlan& plan) {
    AreaState& area = areas_[areaIndex];
    AreaVisit& visit = visits_.emplace_back(AreaVisit{areaIndex, 0});
    const SlotCount size = area.extent.length;
    const auto length = static_cast<SlotCount>(plan.length);
    if (length > size - area.used) {
        return std::nullopt;
    }
    const auto wrap = [size](std::uint32_t index) { return index >= size ? 0 : index; };
    const bool strided = rule_ == SearchRule::Strided;
    const std::uint32_t start =
        strided ? wrap((area.cursor + plan.stride - 1) & ~(plan.stride - 1)) : area.cursor;
    // A strided kernel stops only back at its start, and spins if it steps over it. Two laps try
    // every candidate that it would.
    const std::uint64_t budget = strided ? 2 * std::uint64_t{size} + plan.stride : size;
    std::uint32_t index = start;
    for (std::uint64_t walked = 0; walked < budget;) {
        ++visit.examined;
        const SlotRun run{area.extent.first + index, length};
        const bool aligned = plan.accepts(addressOf(run.first));
        if (aligned && taken_.isFree(run)) {
            taken_.take(run);
            area.used += length;
            used_ += length;
            area.cursor = wrap(index + length);
            return run;
        }
        const std::uint32_t step = aligned ? plan.stride : 1;
        walked += step;
        index = wrap(index + step);
        if (strided && index == start) {
            break;
        }
    }
    return std::nullopt;
}

Refusal Pool::refusalOf(const SearchPlan& plan) const {
    // Alignment can push a run that would just fit over the end of every segment.
    SlotIndex earliest = 0;
    while (earliest < segmentSlots && !plan.accepts(addressOf(earliest))) {
        ++earliest;
    }
    if (earliest < segmentSlots && earliest + plan.length > segmentSlots) {
        return Refusal::TooLarge;
    }
    return isExhausted(used_, slotCount_, plan.length) ? Refusal::Exhausted : Refusal::Fragmented;
}

void Pool::release(SlotRun run) {
    taken_.give(run);
    areas_[areaOf(run.first)].used -= run.length;
    used_ -= run.length;
}

} // namespace bouncescope
