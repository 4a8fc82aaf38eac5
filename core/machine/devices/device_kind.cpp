#include "core/machine/devices/device_kind.h"

#include "core/machine/devices/drivers.h"

#include <algorithm>
#include <stdexcept>

namespace bouncescope {
namespace {

std::pair<const DeviceKind&, const WorkloadKind&> kindsOf(const WorkloadSpec& workload,
                                                          const MountConfig& mount) {
    for (const DeviceKind* device : deviceKinds()) {
        const auto found = std::ranges::find(device->workloads, workload.kind, &WorkloadKind::name);
        if (found != device->workloads.end() && (!device->usesMount || device->mountType == mount.type)) {
            return {*device, *found};
        }
    }
    throw std::out_of_range("no driver has a workload of kind " + workload.kind);
}

} // namespace

std::span<const DeviceKind* const> deviceKinds() {
    static const auto kinds = Drivers::kinds();
    return kinds;
}

const WorkloadKind& workloadKindOf(const WorkloadSpec& workload) {
    return kindsOf(workload, {}).second;
}

const DeviceKind& deviceKindOf(const WorkloadSpec& workload, const MountConfig& mount) {
    return kindsOf(workload, mount).first;
}

const DeviceKind& deviceKindOf(MessageKind request) {
    static const DeviceKind unknown;
    const auto found = std::ranges::find(deviceKinds(), driverOf(request), &DeviceKind::driver);
    return found != deviceKinds().end() ? **found : unknown;
}

void changeKind(WorkloadSpec& workload, std::string kind) {
    const std::optional<Bytes> sizeBefore = workloadKindOf(workload).ownSize;
    workload.kind = std::move(kind);
    if (const std::optional<Bytes> size = workloadKindOf(workload).ownSize; size != sizeBefore) {
        workload.set(transfer::size, size.value_or(Bytes{transfer::size.byDefault}));
    }
}

} // namespace bouncescope
