#include "core/machine/boot/pool_sizer.h"

#include "core/base/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

constexpr std::uint64_t fewestSlotsAfterHalving = 512;
/// The page allocator has no larger block.
constexpr std::uint64_t mostLatePages = 1024;
/// Far beyond any machine's memory; keeps the arithmetic from overflowing.
constexpr std::uint64_t mostSlotsAskedFor = std::uint64_t{1} << 50U;
constexpr std::uint64_t mostAreasAskedFor = 1U << 16U;

std::uint64_t megabytesOf(std::uint64_t slotCount) {
    return slotSize * slotCount / 1_MiB;
}

std::string describeSlots(std::uint64_t slotCount) {
    return fmt::format("{} ({})", formatCountOf(slotCount, "slot"), formatBytes(slotSize * slotCount));
}

} // namespace

Geometry PoolSizer::placedBelow(Address top, std::uint64_t slotCount, std::uint64_t areas) const {
    // A pool starts at a page.
    const Address base = top - slotSize * slotCount;
    return {static_cast<SlotCount>(slotCount), static_cast<std::uint32_t>(areas),
            base - Bytes{base.value} % outcome_.pageSize, segment_};
}

void PoolSizer::log(const std::string& text) {
    outcome_.log.push_back("software IO TLB: " + text);
}

void PoolSizer::apply(const SwiotlbOption& option) {
    if (option.slotCount == 0 && kernel_.zeroSlotsMeanDefault) {
        slotCount_ = defaultPoolSlots;
        sizeWasGiven_ = false;
        outcome_.reasons.emplace_back("This kernel takes zero slots for the default size.");
    } else if (option.slotCount) {
        sizeWasGiven_ = true;
        slotCount_ = roundUp(std::min(*option.slotCount, mostSlotsAskedFor), segment_);
        outcome_.reasons.push_back(
            fmt::format("The command line asks for {}{}.", describeSlots(slotCount_),
                        slotCount_ != *option.slotCount
                            ? fmt::format(", after rounding up to whole segments of {}", segment_)
                            : ""));
    }
    if (option.areas) {
        outcome_.reasons.push_back(
            fmt::format("The command line asks for {}.", formatCountOf(*option.areas, "area")));
        setAreas(*option.areas);
    }
    if (option.mode == ForceMode::NoForce && kernel_.noforceMeansOneSlot) {
        slotCount_ = 1;
        sizeWasGiven_ = true;
        outcome_.reasons.emplace_back("On this kernel noforce also sets the size to one slot.");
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
    const std::uint64_t rounded = std::bit_ceil(std::max(slotCount_, areas_ * segment_));
    if (areas_ == 0 || rounded == slotCount_) {
        return false;
    }
    slotCount_ = rounded;
    outcome_.reasons.push_back(
        fmt::format("The size must be a power of two with a segment for each area, so it grows to {}.",
                    describeSlots(slotCount_)));
    return true;
}

void PoolSizer::resize(Bytes wanted, std::string_view who, std::string_view rule) {
    if (kernel_.defaultSizeIsNoChoice ? slotCount_ != defaultPoolSlots : sizeWasGiven_) {
        return;
    }
    const Bytes size = slotSize * slotsFor(wanted);
    slotCount_ = roundUp(size / slotSize, segment_);
    if (sizeWasGiven_ && slotCount_ != defaultPoolSlots) {
        outcome_.warnings.push_back(
            fmt::format("The command line asks for 64 MiB, which is the default. {} takes "
                        "that as no choice at all, and makes {}.",
                        who, describeSlots(slotCount_)));
    }
    outcome_.reasons.push_back(fmt::format("{} {}: {}.", who, rule, describeSlots(slotCount_)));
    log(fmt::format("SWIOTLB bounce buffer size adjusted to {}MB",
                    roundToAreas() ? megabytesOf(slotCount_) : size / 1_MiB));
}

std::uint64_t PoolSizer::areasThatFit(std::uint64_t slotCount) const {
    return std::min(areas_, slotCount / segment_);
}

std::uint64_t PoolSizer::slotsThatFit(Bytes room) {
    std::uint64_t slotCount = slotCount_;
    while (slotCount == 0 || slotSize * slotCount > room) {
        constexpr std::string_view placeholder = "SIZE";
        std::string message = kernel_.noRoomMessage;
        if (const std::size_t at = message.find(placeholder); at != std::string::npos) {
            message.replace(at, placeholder.size(), std::to_string((slotSize * slotCount).count()));
        }
        log(message);
        if (slotCount <= std::max<std::uint64_t>(fewestSlotsAfterHalving, segment_)) {
            outcome_.reasons.emplace_back("The kernel cannot allocate a pool of that size.");
            return 0;
        }
        if (!kernel_.halvesPool) {
            outcome_.reasons.push_back(
                fmt::format("Only about {} is free where the pool must lie, and this kernel tries only once.",
                            formatBytes(room)));
            outcome_.warnings.push_back(fmt::format(
                "A pool of {} does not fit where it must lie, so there is none. Ask for fewer slots.",
                describeSlots(slotCount)));
            return 0;
        }
        slotCount = roundUp(slotCount / 2, segment_);
    }
    while (largestRemapped_ && slotSize * slotCount > *largestRemapped_) {
        if (kernel_.halvesPool) {
            log(fmt::format("swiotlb_memblock_alloc: Failed to remap {} bytes",
                            (slotSize * slotCount).count()));
        }
        slotCount = roundUp(slotCount / 2, segment_);
    }
    return slotCount;
}

Geometry PoolSizer::allocateEarly(AddressRange room) {
    defaultAreasToCpus();
    const std::uint64_t slotCount = slotsThatFit(room.size());
    if (slotCount == 0) {
        return {};
    }
    if (slotCount != slotCount_) {
        log(fmt::format("SWIOTLB bounce buffer size adjusted {} -> {} slabs", slotCount_, slotCount));
        outcome_.reasons.push_back(
            fmt::format("Only about {} is free where the pool must lie, so its size halves to {}.",
                        formatBytes(std::min(room.size(), largestRemapped_.value_or(room.size()))),
                        describeSlots(slotCount)));
        outcome_.warnings.push_back(
            fmt::format("A pool of {} does not fit where it must lie; the kernel halved it to {}.",
                        describeSlots(slotCount_), describeSlots(slotCount)));
    }
    const std::uint64_t areas = kernel_.limitsAreasToPool ? areasThatFit(slotCount) : areas_;
    if (areas != areas_) {
        outcome_.reasons.push_back(
            fmt::format("An area needs a segment at least, so only {} remain.", areas));
    }
    return placedBelow(room.end, slotCount, areas);
}

Geometry PoolSizer::allocateLate(AddressRange room) {
    // The caller has read the size before the areas can round it.
    const std::uint64_t wanted = std::bit_ceil(slotCount_);
    defaultAreasToCpus();
    if (wanted <= fewestSlotsAfterHalving) {
        outcome_.reasons.emplace_back("Late init gives up on a pool of 1 MiB or less.");
        return {};
    }
    const std::uint64_t slotCount = std::min(wanted, slotsFor(outcome_.pageSize * mostLatePages));
    if (slotSize * slotCount > room.size()) {
        outcome_.reasons.emplace_back("Low memory has no room for the pool.");
        return {};
    }
    if (slotCount < wanted) {
        log(fmt::format("only able to allocate {} MB", megabytesOf(slotCount)));
        outcome_.reasons.push_back(
            fmt::format("This late, the largest block of pages to be had is {}.", describeSlots(slotCount)));
    }
    return placedBelow(room.end, slotCount, areasThatFit(slotCount));
}

std::string poolRangeLine(const Geometry& pool) {
    if (pool.slotCount == 0) {
        return "software IO TLB: No low mem";
    }
    return fmt::format("software IO TLB: mapped [mem {:#018x}-{:#018x}] ({}MB)", pool.base.value,
                       (pool.base + pool.size()).value, megabytesOf(pool.slotCount));
}

} // namespace bouncescope
