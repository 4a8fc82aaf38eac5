#include "core/machine/boot/pool_sizer.h"

#include "core/base/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

constexpr std::uint64_t fewestSlotsAfterHalving = 512;
/// The page allocator's largest block on x86, 4 MiB.
constexpr std::uint64_t mostLateSlots = 2048;
/// Far beyond any machine's memory; keeps the arithmetic from overflowing.
constexpr std::uint64_t mostSlotsAskedFor = std::uint64_t{1} << 50U;
constexpr std::uint64_t mostAreasAskedFor = 1U << 16U;

std::uint64_t megabytesOf(std::uint64_t slotCount) {
    return slotSize * slotCount / 1_MiB;
}

std::string describeSlots(std::uint64_t slotCount) {
    return fmt::format("{} ({})", formatCountOf(slotCount, "slot"), formatBytes(slotSize * slotCount));
}

Geometry placedBelow(Address top, std::uint64_t slotCount, std::uint64_t areas) {
    return {static_cast<SlotCount>(slotCount), static_cast<std::uint32_t>(areas), top - slotSize * slotCount};
}

} // namespace

void PoolSizer::log(const std::string& text) {
    outcome_.log.push_back("software IO TLB: " + text);
}

void PoolSizer::apply(const SwiotlbOption& option) {
    if (option.slotCount) {
        slotCount_ = roundUp(std::min(*option.slotCount, mostSlotsAskedFor), segmentSlots);
        outcome_.reasons.push_back(fmt::format(
            "The command line asks for {}{}.", describeSlots(slotCount_),
            slotCount_ != *option.slotCount ? ", after rounding up to whole segments of 128" : ""));
    }
    if (option.areas) {
        outcome_.reasons.push_back(
            fmt::format("The command line asks for {}.", formatCountOf(*option.areas, "area")));
        setAreas(*option.areas);
    }
}

void PoolSizer::setAreas(std::uint64_t wanted) {
    areas_ = std::bit_ceil(std::min(wanted, mostAreasAskedFor));
    log(fmt::format("area num {}.", areas_));
    if (areas_ != wanted) {
        outcome_.reasons.push_back(fmt::format("Areas come in powers of two, so that becomes {}.", areas_));
    }
    if (roundToAreas()) {
        log(fmt::format("SWIOTLB bounce buffer size roundup to {}MB", megabytesOf(slotCount_)));
    }
}

void PoolSizer::defaultAreasToCpus() {
    if (!kernel_.hasAreas) {
        areas_ = 1;
    } else if (areas_ == 0) {
        outcome_.reasons.push_back(fmt::format("Each CPU gets an area with its own lock, and there {} {}.",
                                               outcome_.cpus == 1 ? "is" : "are",
                                               formatCountOf(outcome_.cpus, "CPU")));
        setAreas(outcome_.cpus);
    }
}

bool PoolSizer::roundToAreas() {
    const std::uint64_t rounded = std::bit_ceil(std::max(slotCount_, areas_ * segmentSlots));
    if (areas_ == 0 || rounded == slotCount_) {
        return false;
    }
    slotCount_ = rounded;
    outcome_.reasons.push_back(
        fmt::format("The size must be a power of two with a segment for each area, so it grows to {}.",
                    describeSlots(slotCount_)));
    return true;
}

void PoolSizer::sizeForEncryption(Bytes memory, bool sizeWasGiven) {
    if (slotCount_ != defaultPoolSlots) {
        return;
    }
    const Bytes size{
        roundUp(std::clamp(Bytes{memory.count() * 6 / 100}, 64_MiB, 1_GiB).count(), slotSize.count())};
    slotCount_ = roundUp(size / slotSize, segmentSlots);
    if (sizeWasGiven && slotCount_ != defaultPoolSlots) {
        outcome_.warnings.push_back(
            fmt::format("The command line asks for 64 MiB, which is the default. An encrypted guest takes "
                        "that as no choice at all, and makes {}.",
                        describeSlots(slotCount_)));
    }
    outcome_.reasons.push_back(
        fmt::format("An encrypted guest takes 6% of RAM for its pool, within 64 MiB to 1 GiB: {}.",
                    describeSlots(slotCount_)));
    log(fmt::format("SWIOTLB bounce buffer size adjusted to {}MB",
                    roundToAreas() ? megabytesOf(slotCount_) : size / 1_MiB));
}

std::uint64_t PoolSizer::areasThatFit(std::uint64_t slotCount) const {
    return std::min(areas_, slotCount / segmentSlots);
}

Geometry PoolSizer::allocateEarly(Bytes room, Address top) {
    defaultAreasToCpus();
    std::uint64_t slotCount = slotCount_;
    while (slotCount == 0 || slotSize * slotCount > room) {
        log(fmt::format("swiotlb_memblock_alloc: Failed to allocate {} bytes tlb structure",
                        (slotSize * slotCount).count()));
        if (slotCount <= fewestSlotsAfterHalving) {
            outcome_.reasons.emplace_back("The kernel cannot allocate a pool of that size.");
            return {};
        }
        slotCount = roundUp(slotCount / 2, segmentSlots);
    }
    if (slotCount != slotCount_) {
        log(fmt::format("SWIOTLB bounce buffer size adjusted {} -> {} slabs", slotCount_, slotCount));
        outcome_.reasons.push_back(
            fmt::format("Only about {} is free where the pool must lie, so its size halves to {}.",
                        formatBytes(room), describeSlots(slotCount)));
        outcome_.warnings.push_back(
            fmt::format("A pool of {} does not fit where it must lie; the kernel halved it to {}.",
                        describeSlots(slotCount_), describeSlots(slotCount)));
    }
    const std::uint64_t areas = kernel_.limitsAreasToPool ? areasThatFit(slotCount) : areas_;
    if (areas != areas_) {
        outcome_.reasons.push_back(
            fmt::format("An area needs a segment at least, so only {} remain.", areas));
    }
    return placedBelow(top, slotCount, areas);
}

Geometry PoolSizer::allocateLate(Address top) {
    // The caller has read the size before the areas can round it.
    const std::uint64_t wanted = std::bit_ceil(slotCount_);
    defaultAreasToCpus();
    if (wanted <= fewestSlotsAfterHalving) {
        outcome_.reasons.emplace_back("Late init gives up on a pool of 1 MiB or less.");
        return {};
    }
    const std::uint64_t slotCount = std::min(wanted, mostLateSlots);
    if (slotCount < wanted) {
        log(fmt::format("only able to allocate {} MB", megabytesOf(slotCount)));
        outcome_.reasons.push_back(
            fmt::format("This late, the largest block of pages to be had is {}.", describeSlots(slotCount)));
    }
    return placedBelow(top, slotCount, areasThatFit(slotCount));
}

std::string poolRangeLine(const Geometry& pool) {
    if (pool.slotCount == 0) {
        return "software IO TLB: No low mem";
    }
    return fmt::format("software IO TLB: mapped [mem {:#018x}-{:#018x}] ({}MB)", pool.base.value,
                       (pool.base + pool.size()).value, megabytesOf(pool.slotCount));
}

} // namespace bouncescope
