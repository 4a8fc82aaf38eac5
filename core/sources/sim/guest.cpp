#include "core/sources/sim/guest.h"

#include "core/machine/devices/ninep/mount_options.h"
#include "core/machine/devices/virtio_ring.h"
#include "core/run/scenario/devices.h"

namespace bouncescope {
namespace {

/// Hands out buffers downwards from the top of RAM. Only their reach, alignment and reuse matter, so
/// on a crowded machine it starts over.
class BufferAllocator {
public:
    explicit BufferAllocator(Address top) : top_(top), next_(top) {}

    Address take(Bytes size) {
        constexpr Bytes region = 96_MiB;
        const Bytes pages{roundUp(size.count(), pageSize.count())};
        next_ = (next_ - pages < top_ - std::min(region, Bytes{top_.value / 2}) ? top_ : next_) - pages;
        return next_;
    }

    TaskBuffers takeFor(const WorkloadSpec& spec) {
        if (usesNinep(spec.kind)) {
            return {take(pageSize), take(pageSize), take(largestVirtioMsize),
                    take(1_MiB + largestVirtioMsize)};
        }
        return {.payload = take(spec.kind == WorkloadKind::Block ? std::min(spec.block, 4_MiB) + pageSize
                                                                 : spec.packet)};
    }

private:
    Address top_;
    Address next_;
};

bool exchangeSilently(DmaLayer& dma, const Message& message, const TaskBuffers& buffers,
                      const DmaDevice& device, bool forced) {
    std::vector<Mapping> mappings;
    appendMappings(mappings, message, buffers);
    for (Mapping& mapping : mappings) {
        dma.map(mapping, device, 0, forced);
        if (mapping.route == Route::Failed) {
            return false;
        }
    }
    for (const Mapping& mapping : mappings) {
        dma.unmap(mapping);
    }
    return true;
}

} // namespace

Guest::Guest(const Epoch& epoch, const Stage& stage)
    : dma(epoch.boot, stage.encrypted), areaLocks(epoch.boot.pool.areas), cpus(epoch.boot.cpus),
      ring(ringEntries), ninepServer(static_cast<std::size_t>(stage.costs.value(Cost::HostThreads))),
      disk(static_cast<std::size_t>(stage.costs.value(Cost::DiskThreads))) {
    BufferAllocator buffers(bufferTopOf(epoch.boot));
    for (std::uint32_t workload = 0; workload < stage.workloads.size(); ++workload) {
        const WorkloadPlan& plan = stage.workloads[workload];
        for (std::uint32_t copy = 0; copy < plan.spec.tasks; ++copy) {
            const auto task = static_cast<std::uint32_t>(tasks.size());
            tasks.push_back(
                {.workload = workload, .cpu = static_cast<CpuId>(task % cpus.size()), .first = copy == 0});
            for (std::uint32_t lane = 0; lane < plan.lanesPerTask(); ++lane) {
                lanes.push_back({.task = task, .buffers = buffers.takeFor(plan.spec)});
            }
        }
    }
    mount(stage);
}

void Guest::mount(const Stage& stage) {
    const auto workloadOf = [&](const Lane& lane) -> auto& {
        return stage.workloads[tasks[lane.task].workload];
    };
    const auto user =
        std::ranges::find_if(lanes, [&](const Lane& lane) { return usesNinep(workloadOf(lane).spec.kind); });
    connected = stage.canMount || user == lanes.end();
    if (!connected || user == lanes.end()) {
        return;
    }
    mountMessage = stage.firstUse;
    for (const Repeated& repeated : stage.mountMessages) {
        DmaLayer tried = dma;
        if (!exchangeSilently(tried, repeated.message, user->buffers, workloadOf(*user).device,
                              stage.forced)) {
            mountMessage = repeated.message;
            return;
        }
        dma = std::move(tried);
    }
}

} // namespace bouncescope
