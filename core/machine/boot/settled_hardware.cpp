#include "core/machine/boot/settled_hardware.h"

#include "core/base/format.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

IommuMode iommuModeOf(const BootFacts& facts, const HardwareChoices& choices) {
    if (!facts.platform.canHaveIommu()) {
        return IommuMode::Off;
    }
    if (choices.iommu) {
        return *choices.iommu;
    }
    if (!facts.platform.hasIommu || facts.line.iommuOff || facts.line.iommuDriverOff) {
        return IommuMode::Off;
    }
    return facts.line.iommuPassthrough ? IommuMode::Passthrough : IommuMode::Translated;
}

void settleIommu(const BootFacts& facts, const HardwareChoices& choices, BootOutcome& outcome) {
    outcome.hardware.iommu = iommuModeOf(facts, choices);
    if (outcome.hardware.iommu == IommuMode::Translated) {
        outcome.reasons.emplace_back("The IOMMU translates addresses, so neither a device's mask nor forcing "
                                     "makes it bounce.");
    } else if (outcome.hardware.iommu == IommuMode::Passthrough) {
        outcome.reasons.emplace_back("The IOMMU passes addresses through, so it helps no device. It "
                                     "translates only for untrusted ones.");
        outcome.notes.emplace_back("IOMMU passthrough is read from source: no recording shows it.");
    }
}

void settleXen(const BootFacts& facts, const HardwareChoices& choices, BootOutcome& outcome) {
    const XenMemory xen{facts.platform.machineStart, Bytes{facts.memory.top().value},
                        choices.scatteredPercent.value_or(facts.platform.scatteredPercent)};
    outcome.hardware.xen = xen;
    outcome.reasons.push_back(
        fmt::format("Under Xen a device is given machine addresses, and this guest's start at {}.",
                    formatBytes(Bytes{xen.start.value})));
    if (xen.scatteredPercent > 0) {
        outcome.notes.push_back(
            fmt::format("That Xen bounces a buffer whose pages are not adjacent is read from source: no "
                        "recording shows it. That {}% of the pages lie apart is assumed.",
                        xen.scatteredPercent));
    }
}

} // namespace

MemoryLayout layoutOf(const Platform& platform, const HardwareChoices& choices) {
    MemoryLayout layout = platform.memory;
    if (platform.hasDeviceTree()) {
        layout.pageSize = choices.pageSize.value_or(layout.pageSize);
        if (choices.busLimit) {
            layout.lowLimit = std::min(layout.lowLimit, Address{choices.busLimit->count()});
        }
    }
    layout.lowLimit = layout.lowLimit - Bytes{layout.lowLimit.value} % layout.pageSize;
    return layout;
}

void reserveRestrictedPool(const BootFacts& facts, const MachineConfig& machine, AddressRange& room,
                           BootOutcome& outcome) {
    const Bytes wanted = machine.hardware.restrictedPool.value_or(facts.platform.restrictedPool);
    if (wanted == 0_B || !facts.platform.hasDeviceTree()) {
        return;
    }
    if (!facts.kernel.hasRestrictedPools) {
        outcome.reasons.emplace_back(
            "This kernel knows no restricted pools, so it ignores the device tree's.");
        return;
    }
    const SlotCount segment = machine.patch.segment;
    const Geometry pool{static_cast<SlotCount>(wanted / (slotSize * segment) * segment), 1,
                        Address{roundUp(room.start.value, facts.layout.pageSize.count())}, segment};
    if (pool.slotCount == 0 || pool.base + pool.size() > room.end) {
        outcome.warnings.push_back(fmt::format(
            "A restricted pool of {} {}, so there is none.", formatBytes(wanted),
            pool.slotCount == 0 ? "is less than a segment" : "does not fit in the free low memory"));
        return;
    }
    room.start = pool.base + pool.size();
    outcome.restrictedPool = pool;
    outcome.log.push_back(
        fmt::format("software IO TLB: Reserved memory: created restricted DMA pool at {:#018x}, size {} MiB",
                    pool.base.value, wanted / 1_MiB));
    outcome.reasons.push_back(
        fmt::format("The device tree reserves a restricted pool of {} ({}) in one area. Every mapping of "
                    "its devices bounces there, whatever swiotlb= says.",
                    formatCountOf(pool.slotCount, "slot"), formatBytes(pool.size())));
    outcome.notes.emplace_back("The restricted pool is read from source: no recording shows one.");
}

void settleHardware(const BootFacts& facts, const HardwareChoices& choices, BootOutcome& outcome) {
    const Platform& platform = facts.platform;
    Hardware& hardware = outcome.hardware;
    if (!platform.note.empty()) {
        outcome.notes.insert(outcome.notes.begin(), platform.note);
    }
    hardware.busLimit = choices.busLimit;
    if (platform.hasDeviceTree()) {
        hardware.coherent = choices.coherent.value_or(platform.coherent);
        // Without a pool, kmalloc keeps to whole cache lines instead.
        hardware.sharesCacheLines = facts.kernel.bouncesSmallBuffers && outcome.hasPool();
    }
    if (hardware.sharesCacheLines && !hardware.coherent) {
        outcome.reasons.emplace_back("Devices are not coherent, so a small buffer that one writes bounces: "
                                     "it may share a cache line (the kmalloc rule).");
    }
    if (outcome.pageSize != platform.memory.pageSize) {
        outcome.notes.push_back(fmt::format("Pages of {} are read from source: every recording has 4 KiB.",
                                            formatBytes(outcome.pageSize)));
    }
    settleIommu(facts, choices, outcome);
    if (platform.architecture == Architecture::XenPv) {
        settleXen(facts, choices, outcome);
    }
}

} // namespace bouncescope
