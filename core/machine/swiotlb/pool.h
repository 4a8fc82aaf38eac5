#pragma once

#include "core/machine/swiotlb/search_plan.h"
#include "core/machine/swiotlb/slot_set.h"

#include <optional>
#include <span>
#include <variant>

namespace bouncescope {

/// The three ways for a pool to be "full".
enum class Refusal { TooLarge, Exhausted, Fragmented };

struct Grant {
    SlotRun run;
    SlotCount padding = 0;

    /// The slot whose address the kernel returns.
    [[nodiscard]] SlotIndex dataSlot() const { return run.first + padding; }
};

/// One area that a search locked, and how many candidates it looked at there.
struct AreaVisit {
    std::uint32_t area = 0;
    std::uint32_t examined = 0;
};

/// The bounce buffer's allocator. Pools that CONFIG_SWIOTLB_DYNAMIC adds are numbered on from the
/// first, in slots and in areas.
class Pool {
public:
    Pool(Geometry geometry, SearchRule rule);

    /// Tries the CPU's own area first, so that CPUs rarely share a lock.
    [[nodiscard]] std::variant<Grant, Refusal> allocate(const Need& need, CpuId cpu);
    void release(SlotRun run);
    /// Adds a lasting pool, as the kernel's worker does.
    void grow();

    /// Of the last call to allocate.
    [[nodiscard]] std::span<const AreaVisit> visits() const { return visits_; }
    [[nodiscard]] std::span<const AreaState> areas() const { return areas_; }
    [[nodiscard]] std::uint32_t areaOf(SlotIndex slot) const;
    [[nodiscard]] Address addressOf(SlotIndex slot) const { return first_.base + slotSize * slot; }
    [[nodiscard]] SearchRule rule() const { return rule_; }
    [[nodiscard]] SlotCount slotCount() const { return slotCount_; }
    [[nodiscard]] SlotCount used() const { return used_; }
    [[nodiscard]] SlotCount largestFreeRun() const { return taken_.largestFreeRun(slotCount_); }

private:
    void addAreas(SlotCount slotCount, std::uint32_t areas);
    std::optional<SlotRun> takeFrom(std::uint32_t area, const SearchPlan& plan);
    [[nodiscard]] Refusal refusalOf(const SearchPlan& plan) const;

    Geometry first_;
    Geometry added_; ///< of each added pool
    std::uint32_t addedPools_ = 0;
    SearchRule rule_;
    SlotCount slotCount_ = 0;
    SlotCount used_ = 0;
    std::vector<AreaState> areas_;
    SlotSet taken_;
    std::vector<AreaVisit> visits_;
};

/// The rule that tells a full pool from a broken-up one, for simulations and logs alike.
constexpr bool isExhausted(std::uint64_t used, std::uint64_t total, std::uint64_t needed) {
    return used * 10 >= total * 9 || used + needed > total;
}

} // namespace bouncescope
