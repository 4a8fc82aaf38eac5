#include "core/run/scenario/devices.h"

#include "core/machine/platform/platform.h"

namespace bouncescope {

DmaDevice deviceOf(const Scenario& settings, const WorkloadSpec& workload) {
    const Platform& platform = findPlatform(settings.machine.platform);
    if (workload.kind == WorkloadKind::Block) {
        return {workload.dmaBits.value_or(platform.devices.at("block").dmaBits), workload.minAlignMask};
    }
    if (workload.kind == WorkloadKind::Network) {
        return {workload.dmaBits.value_or(platform.devices.at("network").dmaBits)};
    }
    return {settings.mount.dmaBits.value_or(platform.devices.at("ninep").dmaBits), 0,
            settings.mount.accessPlatform.value_or(platform.virtioUsesDma)};
}

Address bufferTopOf(const BootOutcome& boot) {
    const bool poolOnTop = boot.pool.base + boot.pool.size() == boot.topOfMemory;
    return poolOnTop ? boot.pool.base : boot.topOfMemory;
}

bool mustBounce(const DmaDevice& device, const BootOutcome& boot) {
    return device.usesDmaLayer &&
           (boot.forceBounce || !device.reaches(bufferTopOf(boot) - pageSize, pageSize));
}

} // namespace bouncescope
