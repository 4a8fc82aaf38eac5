#include "core/run/scenario/verdict.h"

#include "core/base/format.h"
#include "core/machine/devices/ninep/mount_options.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/devices.h"

#include <algorithm>

namespace bouncescope {
namespace {

bool anyUsesNinep(const Scenario& settings) {
    return std::ranges::any_of(settings.workloads, usesNinep, &WorkloadSpec::kind);
}

/// Why no request of this workload can succeed, or null.
const char* doomOf(const Scenario& settings, const WorkloadSpec& workload, const BootOutcome& boot) {
    const DmaDevice device = deviceOf(settings, workload);
    if (usesNinep(workload.kind) &&
        !parseMountOptions(settings.mount.options, findKernel(settings.machine.kernel)).canMount()) {
        return "The mount fails, since msize is below 4,096 bytes.";
    }
    if (!mustBounce(device, boot)) {
        return findPlatform(settings.machine.platform).encrypted
                   ? "Mappings go direct, to encrypted pages that the host cannot read."
                   : nullptr;
    }
    if (!boot.hasPool()) {
        return "The device cannot reach its buffers, and there is no pool to bounce them through.";
    }
    return device.reaches(boot.pool.base, slotSize)
               ? nullptr
               : "The pool lies beyond the addresses that the device can reach.";
}

std::string costSentence(bool bounces, const Platform& platform) {
    if (platform.hasApertures) {
        return bounces
                   ? "Bouncing normally costs time. WSL2 is the exception: its host keeps the pool mapped "
                     "(inferred)."
                   : "Direct is normally faster, but WSL2's host must map each page for each use (inferred).";
    }
    return bounces ? "Every bounced byte costs a copy by the CPU."
                   : "No copies: the fast path on this platform.";
}

} // namespace

Verdict verdictOf(const Scenario& settings, const BootOutcome& boot) {
    const std::string pool = boot.hasPool() ? formatBytes(boot.pool.size()) + " pool" : "no pool";
    std::size_t bouncing = 0;
    for (const WorkloadSpec& workload : settings.workloads) {
        if (const char* doom = doomOf(settings, workload, boot)) {
            return {VerdictKind::Failing, "Failing", pool, doom, ""};
        }
        bouncing += mustBounce(deviceOf(settings, workload), boot) ? 1 : 0;
    }
    const std::string cost = costSentence(bouncing > 0, findPlatform(settings.machine.platform));
    const std::string bypass =
        "virtio bypasses the DMA layer, since the device does not offer ACCESS_PLATFORM.";
    if (bouncing == 0) {
        return {VerdictKind::Direct, "Direct", pool, boot.forceBounce ? bypass : boot.forceReason, cost};
    }
    if (bouncing < settings.workloads.size()) {
        return {VerdictKind::Partly, "Partly bouncing", pool,
                boot.forceBounce ? bypass : "Only the devices that cannot reach their buffers bounce.", cost};
    }
    return {VerdictKind::Bouncing, "Bouncing", pool,
            boot.forceBounce ? boot.forceReason
                             : "The device cannot reach its buffers, so they bounce through low memory.",
            cost};
}

std::string whyNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
    const KernelProfile& kernel = findKernel(settings.machine.kernel);
    const InitFlags& flags = boot.flags;
    const bool idlePool =
        !boot.hasPool() && (key == "machine.pool" || key == "machine.areas" || key == "machine.dynamic");
    const std::initializer_list<std::pair<bool, std::string>> cases{
        {key == "init.addressing_limit", flags.addressingLimit.noEffect},
        {key == "init.force", flags.force.noEffect},
        {key == "init.any", flags.any.noEffect},
        {key == "init.verbose", flags.verbose.noEffect},
        {key == "init.late", flags.late.noEffect},
        {key == "machine.areas" && !kernel.hasAreas, "Areas came with 6.1; this kernel has one lock."},
        {key == "machine.dynamic" && !kernel.canGrowPool, "Of these kernels, only 6.12 can grow its pool."},
        {idlePool, "There is no pool."},
        {key.starts_with("mount.") && !anyUsesNinep(settings), "No workload uses the 9p mount."},
        {(key == "host.aperture_cache" || key == "costs.aperture") &&
             !findPlatform(settings.machine.platform).hasApertures,
         "This platform's host needs no apertures."},
    };
    const auto* found = std::ranges::find(cases, true, &std::pair<bool, std::string>::first);
    return found != cases.end() ? found->second : "";
}

} // namespace bouncescope
