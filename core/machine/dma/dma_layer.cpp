#include "core/machine/dma/dma_layer.h"

#include <fmt/format.h>

namespace bouncescope {
namespace {

Need needOf(const Mapping& mapping, const DmaDevice& device) {
    return {mapping.address, mapping.size, device.minAlignMask};
}

void failMapping(Mapping& mapping, FailureCause cause) {
    mapping.route = Route::Failed;
    mapping.failure = cause;
}

FailureCause causeOf(Refusal refusal) {
    if (refusal == Refusal::TooLarge) {
        return FailureCause::Oversized;
    }
    return refusal == Refusal::Exhausted ? FailureCause::Exhausted : FailureCause::Fragmented;
}

} // namespace

DmaLayer::DmaLayer(const BootOutcome& boot, bool encrypted)
    : pool_(boot.pool, boot.searchRule), canGrow_(boot.canGrow), encrypted_(encrypted) {}

void DmaLayer::map(Mapping& mapping, const DmaDevice& device, CpuId cpu, bool forced) {
    searched_ = false;
    if (device.usesDmaLayer && (forced || !device.reaches(mapping.address, mapping.size))) {
        bounce(mapping, device, cpu);
    } else if (encrypted_) {
        failMapping(mapping, FailureCause::PrivateMemory);
    } else {
        mapping.route = Route::Direct;
    }
}

void DmaLayer::bounce(Mapping& mapping, const DmaDevice& device, CpuId cpu) {
    if (pool_.slotCount() == 0) {
        return failMapping(mapping, FailureCause::NoPool);
    }
    searched_ = true;
    const auto result = pool_.allocate(needOf(mapping, device), cpu);
    if (const Refusal* refusal = std::get_if<Refusal>(&result)) {
        if (!canGrow_ || *refusal == Refusal::TooLarge) {
            return failMapping(mapping, causeOf(*refusal));
        }
        mapping.route = Route::OneOffPool;
        mapping.copiedIn = mapping.size;
        return;
    }
    const auto& grant = std::get<Grant>(result);
    // The kernel has already copied by the time it checks the slot's address.
    mapping.copiedIn = mapping.size;
    if (const Address slot = pool_.addressOf(grant.dataSlot()); !device.reaches(slot, mapping.size)) {
        unreachable_ = slot;
        pool_.release(grant.run);
        return failMapping(mapping, FailureCause::AddressOverflow);
    }
    mapping.route = Route::Bounced;
    mapping.run = grant.run;
    mapping.padding = grant.padding;
}

void DmaLayer::unmap(const Mapping& mapping) {
    if (mapping.route == Route::Bounced) {
        pool_.release(mapping.run);
    }
}

Bytes DmaLayer::syncForCpu(Mapping& mapping, Bytes size) {
    const Bytes copied = mapping.bounced() && mapping.direction != Direction::ToDevice ? size : 0_B;
    mapping.copiedOut += copied;
    return copied;
}

Bytes DmaLayer::syncForDevice(Mapping& mapping, Bytes size) {
    const Bytes copied = mapping.bounced() && mapping.direction != Direction::FromDevice ? size : 0_B;
    mapping.copiedIn += copied;
    return copied;
}

void DmaLayer::grow() {
    // Assumed: added pools stop at about half of low memory.
    constexpr Bytes mostInAllPools = 1_GiB;
    if (slotSize * pool_.slotCount() < mostInAllPools) {
        pool_.grow();
    }
}

MappingFailure DmaLayer::failureOf(const Mapping& mapping, const DmaDevice& device, Nanoseconds time) const {
    return {.cause = mapping.failure,
            .time = time,
            .size = mapping.size,
            .neededSlots = static_cast<SlotCount>(planSearch(needOf(mapping, device), pool_.rule()).length),
            .usedSlots = pool_.used(),
            .poolSlots = pool_.slotCount(),
            .largestFreeRun = pool_.largestFreeRun()};
}

std::string DmaLayer::kernelMessageFor(const Mapping& mapping, const DmaDevice& device) const {
    const auto overflow = [&](const char* what, Address address) {
        return fmt::format("{} addr {:#018x}+{} overflow (mask {:x}, bus limit 0).", what, address.value,
                           mapping.size.count(), device.mask());
    };
    switch (mapping.failure) {
    case FailureCause::NoPool:
        return overflow("DMA", mapping.address);
    case FailureCause::AddressOverflow:
        return overflow("swiotlb", unreachable_);
    case FailureCause::Exhausted:
    case FailureCause::Fragmented:
    case FailureCause::Oversized:
        return fmt::format("swiotlb buffer is full (sz: {} bytes), total {} (slots), used {} (slots)",
                           planSearch(needOf(mapping, device), pool_.rule()).reportedSize.count(),
                           pool_.slotCount(), pool_.used());
    case FailureCause::PrivateMemory:
    case FailureCause::None:
        break;
    }
    return {};
}

} // namespace bouncescope
