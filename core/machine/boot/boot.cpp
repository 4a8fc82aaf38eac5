#include "core/machine/boot/boot.h"

#include "core/base/format.h"
#include "core/machine/boot/command_line_warnings.h"
#include "core/machine/boot/pool_sizer.h"
#include "core/machine/platform/platform.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

constexpr Address fourGiB{(4_GiB).count()};
/// Assumed: the kernel's image lies at the bottom of low memory, and firmware tables at its top.
constexpr Bytes takenAtBottom = 64_MiB;
constexpr Bytes takenAtTop = 8_MiB;

struct MemoryMap {
    Bytes low;
    Bytes high; ///< from 4 GiB up

    [[nodiscard]] Address top() const { return high > 0_B ? fourGiB + high : Address{low.count()}; }
};

MemoryMap memoryMapOf(Bytes memory, const Platform& platform, const CommandLine& line) {
    MemoryMap map{memory >= platform.splitFrom ? platform.lowMemory : memory, 0_B};
    map.high = memory - map.low;
    if (line.addressLimit) {
        map.low = std::min(map.low, std::max(*line.addressLimit, takenAtBottom + takenAtTop));
        map.high = std::min(map.high, std::max(*line.addressLimit, 4_GiB) - 4_GiB);
    }
    return {map.low - map.low % pageSize, map.high - map.high % pageSize};
}

InitFlag flagOf(std::optional<bool> override, bool platformValue, std::string source) {
    return {override.value_or(platformValue), override.has_value(),
            override ? "set by you" : std::move(source)};
}

InitFlag addressingLimitOf(const InitOverrides& overrides, const Platform& platform, const CommandLine& line,
                           const MemoryMap& memory) {
    const auto flag = [&](bool value, const char* source) {
        return flagOf(overrides.addressingLimit, value, source);
    };
    if (platform.encrypted) {
        return flag(true, "encrypted memory");
    }
    if (line.iommuSoft) {
        return flag(true, "iommu=soft");
    }
    if (memory.high == 0_B) {
        return flag(false, "RAM below 4 GiB");
    }
    return line.iommuOff ? flag(false, "iommu=off") : flag(true, "RAM above 4 GiB");
}

/// One pass through the kernel's boot, in the kernel's order.
class BootSequence {
public:
    BootSequence(const MachineConfig& machine, const InitOverrides& overrides)
        : kernel_(findKernel(machine.kernel)), platform_(findPlatform(machine.platform)),
          line_(parseCommandLine(machine.cmdline, kernel_.hasAreas)),
          memory_(memoryMapOf(machine.memory, platform_, line_)) {
        const std::uint64_t possible =
            std::clamp<std::uint64_t>(line_.possibleCpus.value_or(machine.cpus), 1, mostPossibleCpus);
        outcome_.cpus = static_cast<std::uint32_t>(std::min(possible, line_.cpuLimit.value_or(possible)));
        outcome_.topOfMemory = memory_.top();
        outcome_.searchRule = kernel_.searchRule;
        outcome_.warnings = commandLineWarnings(machine.cmdline, kernel_.hasAreas);
        outcome_.flags = {addressingLimitOf(overrides, platform_, line_, memory_),
                          flagOf(overrides.force, platform_.encrypted,
                                 platform_.encrypted ? "encrypted guest" : "x86 default"),
                          flagOf(overrides.any, false, "x86 default"),
                          flagOf(overrides.verbose, false, "x86 default"),
                          flagOf(overrides.late, false, "x86 default")};
        makePool();
        decideForcing();
        outcome_.canGrow = machine.dynamic && kernel_.canGrowPool && outcome_.hasPool();
        if (outcome_.canGrow) {
            reason("CONFIG_SWIOTLB_DYNAMIC lets the pool grow when a search fails.");
        }
        outcome_.cpus = std::min(outcome_.cpus, machine.cpus);
    }

    BootOutcome take() { return std::move(outcome_); }

private:
    static constexpr std::uint64_t mostPossibleCpus = 8192;

    void reason(std::string text) { outcome_.reasons.push_back(std::move(text)); }

    bool wantsPool() {
        const InitFlags& flags = outcome_.flags;
        if (line_.mode() == ForceMode::NoForce) {
            reason("swiotlb=noforce forbids a pool, whatever else is set.");
            return false;
        }
        if (flags.late.value) {
            reason("Late init makes a pool without looking at addressing_limit or the flags.");
            return true;
        }
        reason(fmt::format("addressing_limit is {} ({}).", flags.addressingLimit.value,
                           flags.addressingLimit.source));
        if (flags.addressingLimit.value) {
            reason("Some device may not reach all of memory, so the kernel makes a pool.");
            return true;
        }
        if (line_.mode() == ForceMode::Force) {
            reason("swiotlb=force asks for a pool all the same.");
            return true;
        }
        reason("With neither that nor swiotlb=force, the kernel makes no pool.");
        if (line_.slotCount()) {
            outcome_.warnings.emplace_back(
                "swiotlb= gives a size, but nothing asks for a pool, so the kernel makes none. "
                "Add \",force\" or iommu=soft if you want one.");
        }
        return false;
    }

    void makePool() {
        const InitFlags& flags = outcome_.flags;
        if (!kernel_.hasInitFlags) {
            reason("This kernel has only swiotlb_init(verbose) and one global force setting. The flags came "
                   "later, "
                   "and stand here for what its platform code does.");
        }
        PoolSizer sizer(kernel_, outcome_);
        for (const SwiotlbOption& option : line_.swiotlb) {
            sizer.apply(option);
        }
        if (platform_.encrypted) {
            sizer.sizeForEncryption(memory_.low + memory_.high, line_.slotCount().has_value());
        }
        if (wantsPool()) {
            allocate(sizer);
        }
        if (flags.addressingLimit.value && !flags.late.value) {
            outcome_.log.emplace_back("PCI-DMA: Using software bounce buffering for IO (SWIOTLB)");
            outcome_.log.push_back(poolRangeLine(outcome_.pool));
        }
    }

    void allocate(PoolSizer& sizer) {
        const InitFlags& flags = outcome_.flags;
        const Address lowTop = Address{memory_.low.count()} - takenAtTop;
        const Bytes lowRoom = memory_.low - takenAtTop - takenAtBottom;
        const bool high = flags.any.value && !flags.late.value && memory_.high > 0_B;
        if (flags.late.value) {
            outcome_.pool = sizer.allocateLate(lowTop);
        } else {
            outcome_.pool = sizer.allocateEarly(high ? std::max(memory_.high, lowRoom) : lowRoom, lowTop);
        }
        Geometry& pool = outcome_.pool;
        if (!outcome_.hasPool()) {
            return;
        }
        outcome_.growthRoom = {Address{} + takenAtBottom, pool.base};
        if (high && pool.size() <= memory_.high) {
            pool.base = memory_.top() - pool.size();
            outcome_.growthRoom = pool.base > fourGiB ? AddressRange{fourGiB, pool.base}
                                                      : AddressRange{Address{} + takenAtBottom, lowTop};
            reason("SWIOTLB_ANY lets the pool lie above 4 GiB, where a 32-bit device cannot reach it.");
        }
        reason(fmt::format("The pool has {} of 2 KiB ({}) in {}.", formatCountOf(pool.slotCount, "slot"),
                           formatBytes(pool.size()), formatCountOf(pool.areas, "area")));
        if (flags.verbose.value || flags.late.value) {
            outcome_.log.push_back(poolRangeLine(pool));
            reason(flags.late.value ? "Late init always logs the pool's range."
                                    : "SWIOTLB_VERBOSE logs the pool's range at once.");
        }
    }

    void decideForcing() {
        const bool late = outcome_.flags.late.value;
        const bool byFlag = outcome_.flags.force.value && !late;
        const bool asked = line_.mode() == ForceMode::Force;
        const bool lost = asked && kernel_.losesCommandLineForce && !late;
        outcome_.forceBounce = outcome_.hasPool() && (byFlag || (asked && !lost));
        outcome_.forceReason = forceReasonOf(byFlag, asked, lost);
        reason(outcome_.forceReason);
    }

    [[nodiscard]] const char* forceReasonOf(bool byFlag, bool asked, bool lost) const {
        if (line_.mode() == ForceMode::NoForce) {
            return "swiotlb=noforce leaves no pool, so nothing can bounce.";
        }
        if (!outcome_.hasPool()) {
            return byFlag ? "There is no pool, and SWIOTLB_FORCE alone does not make one."
                          : "There is no pool, so nothing can bounce.";
        }
        if (lost) {
            return byFlag ? "This kernel loses swiotlb=force, but SWIOTLB_FORCE turns bouncing on."
                          : "This kernel loses swiotlb=force: swiotlb_init() overwrites it with its flags.";
        }
        if (asked) {
            return "swiotlb=force sends every mapping through the pool.";
        }
        if (byFlag) {
            return "SWIOTLB_FORCE sends every mapping through the pool.";
        }
        return outcome_.flags.force.value ? "Late init ignores SWIOTLB_FORCE, so nothing forces bouncing."
                                          : "Nothing forces bouncing.";
    }

    const KernelProfile& kernel_;
    const Platform& platform_;
    CommandLine line_;
    MemoryMap memory_;
    BootOutcome outcome_;
};

std::string whyIdle(const BootOutcome& outcome, const char* withPool) {
    if (outcome.flags.late.value && withPool != nullptr) {
        return "Late init ignores it.";
    }
    return outcome.hasPool() && withPool != nullptr ? withPool : "There is no pool either way.";
}

} // namespace

BootOutcome boot(const MachineConfig& machine, const InitOverrides& overrides) {
    BootOutcome outcome = BootSequence(machine, overrides).take();
    // A flag is idle if booting with it flipped comes to the same.
    const auto check = [&](InitFlag InitFlags::* flag, std::optional<bool> InitOverrides::* override,
                           const char* withPool) {
        InitOverrides flipped = overrides;
        flipped.*override = !(outcome.flags.*flag).value;
        const BootOutcome other = BootSequence(machine, flipped).take();
        if (other.pool == outcome.pool && other.forceBounce == outcome.forceBounce &&
            other.log == outcome.log) {
            (outcome.flags.*flag).noEffect = whyIdle(outcome, withPool);
        }
    };
    check(&InitFlags::addressingLimit, &InitOverrides::addressingLimit, "The pool exists either way.");
    check(&InitFlags::force, &InitOverrides::force, "swiotlb=force already forces bouncing.");
    check(&InitFlags::any, &InitOverrides::any, "No memory above 4 GiB could hold the pool.");
    check(&InitFlags::verbose, &InitOverrides::verbose, "The log is the same either way.");
    check(&InitFlags::late, &InitOverrides::late, nullptr);
    return outcome;
}

} // namespace bouncescope
