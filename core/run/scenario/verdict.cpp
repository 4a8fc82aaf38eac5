#include "core/run/scenario/verdict.h"

#include "core/base/format.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/devices.h"
#include "core/run/scenario/patch_settings.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

/// Why no request of this workload can succeed; empty if one can.
std::string whyAllRequestsFail(const WorkloadPlan& workload, const BootOutcome& boot) {
    const Route route = routingOfBuffers(workload.device, boot).route;
    if (!workload.obstacle.empty() || route == Route::Direct) {
        return workload.obstacle;
    }
    if (route == Route::Failed) {
        return "Mappings go direct, to encrypted pages that the host cannot read.";
    }
    if (!boot.hasPool()) {
        return "The device cannot reach its buffers, and there is no pool to bounce them through.";
    }
    return workload.device.mask.reaches(boot.pool.base, slotSize)
               ? ""
               : "The pool lies beyond the addresses that the device can reach.";
}

DeviceVerdict verdictOf(const WorkloadPlan& workload, const BootOutcome& boot) {
    const DmaDevice& device = workload.device;
    if (const std::string why = whyAllRequestsFail(workload, boot); !why.empty()) {
        return {device.name, VerdictKind::Failing, "fails. " + why};
    }
    const Routing routing = routingOfBuffers(device, boot);
    if (routing.reason == BounceReason::Mask) {
        return {device.name, VerdictKind::Bouncing,
                fmt::format("bounces: its {} address bits reach only the first {}.", device.mask.bits,
                            formatBytes(Bytes{device.mask.value() + 1}))};
    }
    if (routing.route == Route::Bounced) {
        return {device.name, VerdictKind::Bouncing, fmt::format("bounces: {}.", clauseFor(routing.reason))};
    }
    return {device.name, VerdictKind::Direct,
            std::holds_alternative<BypassPath>(device.path) ? "goes direct: it bypasses the DMA layer."
                                                            : "goes direct: it reaches its buffers."};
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

Verdict machineVerdict(const Scenario& settings, const BootOutcome& boot,
                       const std::vector<WorkloadPlan>& workloads) {
    const std::string pool = boot.hasPool() ? formatBytes(boot.pool.size()) + " pool" : "no pool";
    std::size_t bouncing = 0;
    for (const WorkloadPlan& workload : workloads) {
        if (std::string why = whyAllRequestsFail(workload, boot); !why.empty()) {
            return {VerdictKind::Failing, "Failing", pool, std::move(why), ""};
        }
        bouncing += routingOfBuffers(workload.device, boot).route == Route::Bounced ? 1 : 0;
    }
    const std::string cost = costSentence(bouncing > 0, findPlatform(settings.machine.platform));
    const bool bouncesAll = boot.forceBounce || boot.bouncesPrivateMemory;
    const std::string bypass =
        "virtio bypasses the DMA layer, since the device does not offer ACCESS_PLATFORM.";
    if (bouncing == 0) {
        return {VerdictKind::Direct, "Direct", pool, bouncesAll ? bypass : boot.forceReason, cost};
    }
    if (bouncing < settings.workloads.size()) {
        return {VerdictKind::Partly, "Partly bouncing", pool,
                bouncesAll ? bypass : "Only the devices that cannot reach their buffers bounce.", cost};
    }
    return {VerdictKind::Bouncing, "Bouncing", pool,
            bouncesAll ? boot.forceReason
                       : "The device cannot reach its buffers, so they bounce through low memory.",
            cost};
}

} // namespace

Verdict verdictOf(const Scenario& settings, const BootOutcome& boot) {
    const std::vector<WorkloadPlan> workloads = planWorkloads(settings, boot);
    Verdict verdict = machineVerdict(settings, boot, workloads);
    for (const WorkloadPlan& workload : workloads) {
        if (DeviceVerdict device = verdictOf(workload, boot);
            std::ranges::count(verdict.devices, device) == 0) {
            verdict.devices.push_back(std::move(device));
        }
    }
    return verdict;
}

std::string whyNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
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

} // namespace bouncescope
