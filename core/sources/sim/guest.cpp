#include "core/sources/sim/guest.h"

#include <algorithm>

namespace bouncescope {

Guest::Guest(const Epoch& epoch, const Stage& stage)
    : dma(epoch.boot), areaLocks(epoch.boot.pool.areas), cpus(epoch.boot.cpus) {
    BufferAllocator buffers(epoch.boot);
    for (std::uint32_t workload = 0; workload < stage.workloads.size(); ++workload) {
        const WorkloadPlan& plan = stage.workloads[workload];
        const DeviceId id = stage.deviceOfWorkload[workload];
        const auto device =
            static_cast<std::uint32_t>(std::ranges::find(devices, id, &GuestDevice::id) - devices.begin());
        const bool isNew = device == devices.size();
        if (isNew) {
            devices.push_back(
                {id, Device(*plan.kind, stage.costs), WaitQueue(plan.kind->ringEntries), WaitQueue()});
        }
        for (std::uint32_t copy = 0; copy < plan.spec.tasks; ++copy) {
            const auto task = static_cast<std::uint32_t>(tasks.size());
            tasks.push_back({.workload = workload,
                             .device = device,
                             .onDevice = devices[device].device.addTask(plan, copy == 0, buffers),
                             .cpu = static_cast<CpuId>(task % cpus.size())});
            for (std::uint32_t lane = 0; lane < plan.lanesPerTask; ++lane) {
                lanes.push_back({.task = task, .buffer = buffers.take(plan.laneBuffer)});
            }
        }
        if (isNew) {
            devices[device].device.connect(plan, dma);
        }
    }
}

} // namespace bouncescope
