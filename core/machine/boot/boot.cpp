#include "core/machine/boot/boot.h"

#include "core/base/format.h"
#include "core/machine/boot/boot_rule.h"
#include "core/machine/boot/command_line_warnings.h"
#include "core/machine/boot/pool_sizer.h"
#include "core/machine/boot/settled_hardware.h"
#include "core/machine/kernel/kernel_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace bouncescope {
namespace {

BootRule bootRuleOf(Architecture architecture) {
    static const std::array rules{x86BootRule(), arm64BootRule(), xenBootRule()};
    return rules.at(static_cast<std::size_t>(architecture));
}

InitFlag overridden(const InitFlag& flag, std::optional<bool> wish) {
    return wish ? InitFlag{.value = *wish, .setByUser = true, .source = "set by you"} : flag;
}

std::string lowLimitInWords(const MemoryLayout& layout) {
    return formatBytes(Bytes{layout.lowLimit.value});
}

/// mem= counts from the start of RAM.
std::optional<Address> endOfUsableMemory(const MemoryLayout& layout, const CommandLine& line) {
    if (!line.addressLimit) {
        return std::nullopt;
    }
    return layout.ranges.front().start + std::min(Bytes{line.addressLimit->value}, Bytes{1ULL << 60U});
}

/// One pass through the kernel's boot, in the kernel's order.
class BootSequence {
public:
    BootSequence(const MachineConfig& machine, const KernelBehaviour& kernel, const InitOverrides& overrides)
        : kernel_(kernel), platform_(findPlatform(machine.platform)),
          rule_(bootRuleOf(platform_.architecture)),
          line_(parseCommandLine(machine.cmdline, syntaxOf(kernel))),
          layout_(layoutOf(platform_, machine.hardware)),
          memory_(layout_, machine.memory, endOfUsableMemory(layout_, line_)), lowRoom_(memory_.lowRoom()) {
        const std::uint64_t possible =
            std::clamp<std::uint64_t>(line_.possibleCpus.value_or(machine.cpus), 1, mostPossibleCpus);
        outcome_.cpus = static_cast<std::uint32_t>(std::min(possible, line_.cpuLimit.value_or(possible)));
        outcome_.topOfMemory = memory_.top();
        outcome_.pageSize = layout_.pageSize;
        outcome_.searchRule = {kernel.searchWalk,        kernel.keepsOffset,        kernel.padsRuns,
                               kernel.reportsPaddedSize, kernel.searchesPoolByPool, outcome_.pageSize};
        outcome_.copiesInEveryDirection = kernel.copiesInEveryDirection;
        outcome_.warnings = commandLineWarnings(machine.cmdline, syntaxOf(kernel));
        settleFlags(overrides);
        reserveRestrictedPool(facts(), machine, lowRoom_, outcome_);
        makePool(machine.patch.segment);
        decideForcing();
        settleHardware(facts(), machine.hardware, outcome_);
        outcome_.poolPerDevice = machine.patch.poolPerDevice && outcome_.hasPool();
        outcome_.canGrow = machine.dynamic && kernel_.canGrowPool && outcome_.hasPool() &&
                           !rule_.remapsPool && !outcome_.poolPerDevice;
        if (outcome_.canGrow) {
            reason("CONFIG_SWIOTLB_DYNAMIC lets the pool grow when a search fails.");
        }
        outcome_.cpus = std::min(outcome_.cpus, machine.cpus);
    }

    BootOutcome take() { return std::move(outcome_); }

private:
    static constexpr std::uint64_t mostPossibleCpus = 8192;

    void reason(std::string text) { outcome_.reasons.push_back(std::move(text)); }

    [[nodiscard]] BootFacts facts() const { return {kernel_, platform_, line_, layout_, memory_}; }

    void settleFlags(const InitOverrides& overrides) {
        InitFlags flags = rule_.flags(facts());
        if (!kernel_.hasForceFlag) {
            flags.force = {.value = false, .source = "removed"};
        }
        outcome_.flags = {overridden(flags.addressingLimit, overrides.addressingLimit),
                          overridden(flags.force, overrides.force), overridden(flags.any, overrides.any),
                          overridden(flags.verbose, overrides.verbose),
                          overridden(flags.late, overrides.late)};
    }

    bool wantsPool() {
        const InitFlags& flags = outcome_.flags;
        if (line_.mode() == ForceMode::NoForce && !kernel_.noforceMeansOneSlot) {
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
            const bool onlyForSmallBuffers = platform_.hasDeviceTree() && kernel_.bouncesSmallBuffers &&
                                             !platform_.encrypted && memory_.top() <= layout_.lowLimit;
            reason(onlyForSmallBuffers
                       ? "Small buffers may have to bounce, so the kernel makes a pool."
                       : "Some device may not reach all of memory, so the kernel makes a pool.");
            return true;
        }
        if (line_.mode() == ForceMode::Force) {
            reason("swiotlb=force asks for a pool all the same.");
            return true;
        }
        reason("With neither that nor swiotlb=force, the kernel makes no pool.");
        if (line_.slotCount()) {
            outcome_.warnings.push_back(
                fmt::format("swiotlb= gives a size, but nothing asks for a pool, so the kernel makes none. "
                            "Add \",force\"{} if you want one.",
                            rule_.heedsIommuSoft ? " or iommu=soft" : ""));
        }
        return false;
    }

    void makePool(SlotCount segment) {
        if (!kernel_.hasInitFlags) {
            reason("This kernel has only swiotlb_init(verbose) and one global force setting. The flags came "
                   "later, and stand here for what its platform code does.");
        }
        PoolSizer sizer(kernel_, outcome_, segment);
        for (const SwiotlbOption& option : line_.swiotlb) {
            sizer.apply(option);
        }
        rule_.resize(facts(), sizer);
        if (wantsPool()) {
            allocate(sizer);
        }
        if (line_.mode() == ForceMode::NoForce) {
            outcome_.forbiddenPool = std::exchange(outcome_.pool, {});
        }
        for (std::string& line : rule_.closingLog(facts(), outcome_)) {
            outcome_.log.push_back(std::move(line));
        }
    }

    void allocate(PoolSizer& sizer) {
        const InitFlags& flags = outcome_.flags;
        const AddressRange low = lowRoom_;
        const AddressRange high = flags.any.value && !flags.late.value ? memory_.highRoom() : AddressRange{};
        Geometry& pool = outcome_.pool;
        pool = flags.late.value ? sizer.allocateLate(low)
                                : sizer.allocateEarly(high.size() > low.size() ? high : low);
        if (!outcome_.hasPool()) {
            return;
        }
        outcome_.growthRoom = {low.start, pool.base};
        if (pool.size() <= high.size()) {
            pool.base = high.end - pool.size();
            outcome_.growthRoom = pool.base > high.start ? AddressRange{high.start, pool.base} : low;
            reason(rule_.remapsPool
                       ? "SWIOTLB_ANY lets the pool lie high, which does no harm here."
                       : fmt::format(
                             "SWIOTLB_ANY lets the pool lie above {}, where a {}-bit device cannot reach it.",
                             lowLimitInWords(layout_), std::bit_width(layout_.lowLimit.value) - 1));
        }
        if (rule_.remapsPool) {
            reason("Xen exchanges each segment for adjacent machine memory below 4 GiB, so the pool is in "
                   "reach wherever it lies. It never grows.");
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
        const bool byFlag = outcome_.flags.force.value && kernel_.hasForceFlag && !late;
        const bool asked = line_.mode() == ForceMode::Force;
        const bool lost = asked && kernel_.losesCommandLineForce && !late;
        outcome_.forceBounce = outcome_.hasPool() && (byFlag || (asked && !lost));
        outcome_.bouncesPrivateMemory = platform_.encrypted && !kernel_.hasForceFlag;
        outcome_.forceReason = forceReasonOf(byFlag, asked, lost);
        reason(outcome_.forceReason);
    }

    [[nodiscard]] const char* forceReasonOf(bool byFlag, bool asked, bool lost) const {
        if (line_.mode() == ForceMode::NoForce) {
            return outcome_.forbiddenPool.slotCount > 0
                       ? "swiotlb=noforce forbids the pool's use, so nothing can bounce."
                       : "swiotlb=noforce leaves no pool, so nothing can bounce.";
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
        if (outcome_.bouncesPrivateMemory) {
            return "Nothing forces bouncing, but no device can reach encrypted memory, so every mapping "
                   "bounces.";
        }
        if (outcome_.flags.force.value && !kernel_.hasForceFlag) {
            return "This kernel has no SWIOTLB_FORCE, so nothing forces bouncing.";
        }
        return outcome_.flags.force.value ? "Late init ignores SWIOTLB_FORCE, so nothing forces bouncing."
                                          : "Nothing forces bouncing.";
    }

    const KernelBehaviour& kernel_;
    const Platform& platform_;
    BootRule rule_;
    CommandLine line_;
    MemoryLayout layout_;
    MemoryMap memory_;
    AddressRange lowRoom_; ///< less a restricted pool
    BootOutcome outcome_;
};

std::string whyIdle(const BootOutcome& outcome, const char* withPool) {
    if (outcome.flags.late.value && withPool != nullptr) {
        return "Late init ignores it.";
    }
    return outcome.hasPool() && withPool != nullptr ? withPool : "There is no pool either way.";
}

} // namespace

Geometry BootOutcome::poolApart(std::size_t number) const {
    if (hasRestrictedPool() && number == 1) {
        return restrictedPool;
    }
    const Bytes room{roundUp(pool.size().count(), pageSize.count())};
    Geometry own = pool;
    own.base = Address{roundUp(growthRoom.start.value, pageSize.count())} +
               room * (number - (hasRestrictedPool() ? 2 : 1));
    return poolPerDevice && own.base + room <= growthRoom.end ? own : Geometry{};
}

SwiotlbChoice swiotlbChoiceOf(const MachineConfig& machine) {
    return swiotlbChoiceOf(machine.cmdline, syntaxOf(resolveKernel(machine.kernel)));
}

BootOutcome boot(const MachineConfig& machine, const InitOverrides& overrides) {
    const KernelProfile kernel = resolveKernel(machine.kernel);
    const KernelBehaviour behaviour = patched(kernel, machine.patch);
    BootOutcome outcome = BootSequence(machine, behaviour, overrides).take();
    outcome.notes.insert(outcome.notes.begin(), kernel.notes.begin(), kernel.notes.end());
    outcome.patches = patchClauses(kernel, machine.patch);
    if (!outcome.patches.empty()) {
        outcome.notes.insert(outcome.notes.begin(), patchWarning(outcome.patches));
    }
    // A flag is idle if booting with it flipped comes to the same.
    const auto check = [&](InitFlag InitFlags::* flag, std::optional<bool> InitOverrides::* override,
                           const char* withPool) {
        InitOverrides flipped = overrides;
        flipped.*override = !(outcome.flags.*flag).value;
        const BootOutcome other = BootSequence(machine, behaviour, flipped).take();
        if (other.pool == outcome.pool && other.forceBounce == outcome.forceBounce &&
            other.log == outcome.log) {
            (outcome.flags.*flag).noEffect = whyIdle(outcome, withPool);
        }
    };
    check(&InitFlags::addressingLimit, &InitOverrides::addressingLimit, "The pool exists either way.");
    check(&InitFlags::force, &InitOverrides::force, "swiotlb=force already forces bouncing.");
    const std::string noHighRoom =
        fmt::format("No memory above {} could hold the pool.",
                    lowLimitInWords(layoutOf(findPlatform(machine.platform), machine.hardware)));
    check(&InitFlags::any, &InitOverrides::any, noHighRoom.c_str());
    check(&InitFlags::verbose, &InitOverrides::verbose, "The log is the same either way.");
    check(&InitFlags::late, &InitOverrides::late, nullptr);
    if (!kernel.hasForceFlag) {
        outcome.flags.force.noEffect =
            "This kernel has no SWIOTLB_FORCE. Only swiotlb=force forces bouncing.";
    }
    return outcome;
}

} // namespace bouncescope
