#include "core/run/scenario/verdict.h"

#include "core/base/format.h"
#include "core/machine/devices/route_sample.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/devices.h"
#include "core/run/scenario/hardware_settings.h"
#include "core/run/scenario/patch_settings.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

/// One workload, and where its mappings go.
struct RoutedWorkload {
    const DmaDevice& device;
    RouteSample sample;
    std::string failure; ///< why its requests cannot succeed; empty if they can
};

std::string whyRequestsFail(const WorkloadPlan& workload, Route route, const BootOutcome& boot,
                            const Platform& platform) {
    const DmaDevice& device = workload.device;
    if (!workload.obstacle.empty() || route == Route::Direct) {
        return workload.obstacle;
    }
    if (route == Route::Failed) {
        return fmt::format("Mappings go direct, to {} pages that the host cannot read.",
                           platform.encrypted ? "encrypted" : "private");
    }
    const Geometry pool = device.pool == 0 ? boot.pool : boot.poolApart(device.pool);
    if (pool.slotCount == 0) {
        return device.routesByShape()
                   ? "The device's buffers must bounce, and there is no pool."
                   : "The device cannot reach its buffers, and there is no pool to bounce them through.";
    }
    return device.reachesCopy(pool.base, 0, slotSize)
               ? ""
               : "The pool lies beyond the addresses that the device can reach.";
}

std::string whyOutOfReach(const DmaDevice& device) {
    const DmaMask& mask = device.mask;
    const Bytes end = Bytes{mask.highest() + 1};
    return fmt::format("its {} only the first {}{}",
                       mask.busLimit <= mask.value() ? "bus reaches"
                                                     : fmt::format("{} address bits reach", mask.bits),
                       formatBytes(end - std::min(end, mask.busOffset)),
                       device.takes<XenPath>() ? " of machine memory" : "");
}

/// After the device's name.
std::string bouncingSentence(const RoutedWorkload& workload) {
    const BounceReason reason = workload.sample.routing.reason;
    switch (reason) {
    case BounceReason::Mask:
        return fmt::format("bounces{}: {}.", workload.sample.isPartly ? " in part" : "",
                           whyOutOfReach(workload.device));
    case BounceReason::Kmalloc:
        return "bounces the small buffers that it writes: it is not coherent.";
    case BounceReason::Xen:
        return "bounces each buffer whose pages are not adjacent in machine memory.";
    case BounceReason::Untrusted:
        return "bounces whatever is not whole pages: it is untrusted.";
    case BounceReason::Restricted:
        return "bounces through the restricted pool.";
    default:
        return fmt::format("bounces: {}.", clauseFor(reason));
    }
}

const char* directSentence(const DmaDevice& device) {
    if (const auto* iommu = std::get_if<IommuPath>(&device.path)) {
        return iommu->untrusted ? "goes direct: it is untrusted, but its buffers are whole pages."
                                : "goes direct: the IOMMU gives it addresses in its reach.";
    }
    if (device.takes<XenPath>()) {
        return "goes direct: it reaches its buffers, and each is one piece of machine memory.";
    }
    return device.takes<BypassPath>() ? "goes direct: it bypasses the DMA layer."
                                      : "goes direct: it reaches its buffers.";
}

Addressing addressingOf(const DmaDevice& device) {
    if (device.takes<IommuPath>()) {
        return Addressing::Translated;
    }
    return device.takes<XenPath>() ? Addressing::Machine : Addressing::Guest;
}

DeviceVerdict verdictOf(const RoutedWorkload& workload) {
    const DmaDevice& device = workload.device;
    if (!workload.failure.empty()) {
        return {device.name, VerdictKind::Failing, "fails. " + workload.failure};
    }
    if (workload.sample.routing.route == Route::Bounced) {
        return {device.name, workload.sample.isPartly ? VerdictKind::Partly : VerdictKind::Bouncing,
                bouncingSentence(workload)};
    }
    return {device.name, VerdictKind::Direct, directSentence(device)};
}

std::string costSentence(bool bounces, const Platform& platform) {
    if (platform.hasApertures) {
        return bounces
                   ? fmt::format(
                         "Bouncing normally costs time. {} is the exception: its host keeps the pool mapped "
                         "(inferred).",
                         platform.title)
                   : fmt::format("Direct is normally faster, but {}'s host must map each page for each use "
                                 "(inferred).",
                                 platform.title);
    }
    return bounces ? "Every bounced byte costs a copy by the CPU."
                   : "No copies: the fast path on this platform.";
}

std::string poolsInWords(const BootOutcome& boot, const std::vector<RoutedWorkload>& workloads) {
    if (boot.hasRestrictedPool()) {
        return formatBytes(boot.restrictedPool.size()) + " restricted pool";
    }
    const bool several =
        std::ranges::any_of(workloads, [](const auto& each) { return each.device.pool > 0; });
    return boot.hasPool() ? formatBytes(boot.pool.size()) + (several ? " pools" : " pool") : "no pool";
}

/// For the reasons that are more than forcing or a short reach; empty for those.
std::string_view machineSentenceFor(BounceReason reason) {
    switch (reason) {
    case BounceReason::Kmalloc:
        return "A small buffer may share a cache line, which a device that is not coherent must not write.";
    case BounceReason::Xen:
        return "Pages that are adjacent to the guest need not be so in machine memory.";
    case BounceReason::Untrusted:
        return "The IOMMU maps whole pages, and an untrusted device must not see the rest of one.";
    case BounceReason::Restricted:
        return "The device tree gives devices a restricted pool, which swiotlb= does not touch.";
    default:
        return {};
    }
}

Verdict machineVerdict(const Platform& platform, const BootOutcome& boot,
                       const std::vector<RoutedWorkload>& workloads) {
    const std::string pool = poolsInWords(boot, workloads);
    std::size_t bouncing = 0;
    std::size_t wholly = 0;
    std::string sentence;
    for (const auto& [device, sample, failure] : workloads) {
        if (!failure.empty()) {
            return {VerdictKind::Failing, "Failing", pool, failure, ""};
        }
        bouncing += sample.routing.route == Route::Bounced ? 1 : 0;
        wholly += sample.routing.route == Route::Bounced && !sample.isPartly ? 1 : 0;
        if (sentence.empty()) {
            sentence = machineSentenceFor(sample.routing.reason);
        }
    }
    const bool bouncesAll = boot.forceBounce || boot.bouncesPrivateMemory;
    const bool translates = std::ranges::any_of(
        workloads, [](const RoutedWorkload& each) { return each.device.takes<IommuPath>(); });
    const std::string exception =
        translates ? "The IOMMU translates addresses, so neither a mask nor forcing makes a device bounce."
                   : "virtio bypasses the DMA layer, since the device does not offer ACCESS_PLATFORM.";
    const std::string cost = costSentence(bouncing > 0, platform);
    if (bouncing == 0) {
        return {VerdictKind::Direct, "Direct", pool, bouncesAll || translates ? exception : boot.forceReason,
                cost};
    }
    if (wholly < workloads.size()) {
        if (sentence.empty()) {
            sentence = bouncesAll ? exception : "Only the devices that cannot reach their buffers bounce.";
        }
        return {VerdictKind::Partly, "Partly bouncing", pool, sentence, cost};
    }
    if (sentence.empty()) {
        sentence = bouncesAll ? boot.forceReason
                              : "The device cannot reach its buffers, so they bounce through low memory.";
    }
    return {VerdictKind::Bouncing, "Bouncing", pool, sentence, cost};
}

bool hasOneDevice(const Scenario& settings, const BootOutcome& boot) {
    const std::vector<WorkloadPlan> plans = planWorkloads(settings, boot);
    return std::ranges::all_of(
        plans, [&](const WorkloadPlan& plan) { return plan.device.name == plans.front().device.name; });
}

} // namespace

Verdict verdictOf(const Scenario& settings, const BootOutcome& boot) {
    const Platform& platform = findPlatform(settings.machine.platform);
    const CostModel costs{settings.machine.platform, settings.costs};
    const std::vector<WorkloadPlan> plans = planWorkloads(settings, boot);
    std::vector<RoutedWorkload> workloads;
    workloads.reserve(plans.size());
    for (const WorkloadPlan& plan : plans) {
        const RouteSample sample = sampleRoutes(plan, boot, costs);
        workloads.push_back(
            {plan.device, sample, whyRequestsFail(plan, sample.routing.route, boot, platform)});
    }
    Verdict verdict = machineVerdict(platform, boot, workloads);
    for (const RoutedWorkload& workload : workloads) {
        DeviceVerdict device = verdictOf(workload);
        device.addressing = addressingOf(workload.device);
        if (std::ranges::count(verdict.devices, device) == 0) {
            verdict.devices.push_back(std::move(device));
        }
    }
    return verdict;
}

std::string whyNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
    if (std::string why = whyHardwareIgnores(settings, boot, key); !why.empty()) {
        return why;
    }
    const KernelProfile kernel = resolveKernel(settings.machine.kernel);
    const InitFlags& flags = boot.flags;
    const bool idlePool = !boot.hasPool() && (key == keys::machinePool || key == keys::machineAreas ||
                                              key == keys::machineDynamic);
    const std::initializer_list<std::pair<bool, std::string>> cases{
        {key == keys::initAddressingLimit, flags.addressingLimit.noEffect},
        {key == keys::initForce, flags.force.noEffect},
        {key == keys::initAny, flags.any.noEffect},
        {key == keys::initVerbose, flags.verbose.noEffect},
        {key == keys::initLate, flags.late.noEffect},
        {key == keys::machineAreas && !kernel.hasAreas,
         fmt::format("Areas came with {}; this kernel has one lock.",
                     firstReleaseWith(&KernelBehaviour::hasAreas))},
        {key == keys::machineDynamic && !kernel.canGrowPool,
         fmt::format("Pools can grow only from {} on.", firstReleaseWith(&KernelBehaviour::canGrowPool))},
        {key == keys::machineDynamic && boot.poolPerDevice, "Pools that belong to one device do not grow."},
        {key == keys::patchPoolPerDevice && hasOneDevice(settings, boot), "There is only one device."},
        {isPatchKey(key), whyPatchHasNoEffect(settings, boot, key)},
        {idlePool, "There is no pool."},
        {key.starts_with(keys::mountPrefix) && std::ranges::none_of(settings.workloads, usesMount),
         "No workload uses the mount."},
        {(key == keys::hostApertureCache || key == keyOf(Cost::Aperture)) &&
             !findPlatform(settings.machine.platform).hasApertures,
         "This platform's host needs no apertures."},
    };
    const auto* found = std::ranges::find(cases, true, &std::pair<bool, std::string>::first);
    return found != cases.end() ? found->second : std::string(whyDriversIgnore(settings, key));
}

std::vector<std::string> notesOnIgnoredSettings(const Scenario& settings, const BootOutcome& boot) {
    const Scenario defaults;
    std::vector<std::string> notes;
    const auto check = [&](const std::string& key, const std::string& value, std::string_view name) {
        if (value == "auto" || value == findSetting(key).read(defaults, 0)) {
            return;
        }
        if (const std::string why = whyNoEffect(settings, boot, key); !why.empty()) {
            notes.push_back(fmt::format("{} has no effect. {}", name, why));
        }
    };
    for (const auto& [key, value] : listSettings(settings)) {
        check(key, value, key);
    }
    // These stand in the command line, however they were given.
    for (const auto& [key, name] : {std::pair{keys::machinePool, "The size in swiotlb="},
                                    std::pair{keys::machineAreas, "The count of areas in swiotlb="},
                                    std::pair{keys::machineSwiotlb, "The force or noforce in swiotlb="}}) {
        check(key, readSetting(settings, key), name);
    }
    return notes;
}

} // namespace bouncescope
