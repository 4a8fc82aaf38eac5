#pragma once

#include "core/base/random.h"
#include "core/machine/devices/buffer_allocator.h"
#include "core/machine/devices/device_kind.h"
#include "core/machine/dma/dma_layer.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/platform.h"

namespace bouncescope {

// A driver is a copyable value with the state of one device and of the tasks that use it. Device says what
// each of its calls means. Besides those, it has:
//
//     static const DeviceKind& kind();
//     struct Work;    one workload, worked out before time starts
//     static Work plan(const WorkloadContext&, WorkloadOutline&);

/// A workload, and the machine that it runs on.
struct WorkloadContext {
    const WorkloadSpec& spec;
    const MountConfig& mount;
    const KernelProfile& kernel;
    const Platform& platform;
    const BootOutcome& boot;
};

/// What the event loop needs to know of any workload. It comes with the platform's device filled in.
struct WorkloadOutline {
    DmaDevice device;
    std::uint64_t requestsPerTask = 0;
    std::uint32_t lanesPerTask = 1; ///< the requests that a task can have in flight
    Bytes laneBuffer;               ///< the buffer that each of those needs
    Nanoseconds pause{};            ///< between one request's end and the next one's start
    bool reusesBuffers = false;     ///< a posted buffer stays mapped, and is synced
    std::uint32_t leakPercent = 0;  ///< of its unmaps that the driver forgets
    std::uint32_t queues = 0;       ///< that the device's tasks are dealt out to; 0 gives each its own
    /// Of each queue, whose lock then covers mapping and unmapping. 0 for a queue that needs neither.
    std::uint32_t queueEntries = 0;
    // What the whole device can move, whichever task asks.
    Cost bandwidth = Cost::HostBandwidth;
    Cost operations = Cost::HostOperations;
    std::string obstacle; ///< why no request can work, DMA aside
    std::string obstacleLogLine;
    std::string note; ///< what the model leaves out
};

inline constexpr WorkloadParameter<std::uint32_t> deviceQueues{
    {"queues", "Queues that the tasks are dealt out to; auto gives each task its own", SettingType::Count, 0,
     1, 4096, true, true}};

/// How a device's path treats the buffers that tasks get.
inline Routing routingOfBuffers(const DmaDevice& device, const BootOutcome& boot) {
    return device.route(bufferTopOf(boot) - boot.pageSize, boot.pageSize, Direction::ToDevice);
}

/// Whether a driver that asks for the largest mapping is told of the pool's limit.
inline bool learnsOfLargestMapping(const DmaDevice& device, const BootOutcome& boot) {
    if (const auto* iommu = std::get_if<IommuPath>(&device.path)) {
        return iommu->tellsLimit;
    }
    if (const auto* xen = std::get_if<XenPath>(&device.path)) {
        return xen->tellsLimit;
    }
    return device.takes<RestrictedPath>() ||
           (boot.hasPool() && routingOfBuffers(device, boot).route == Route::Bounced);
}

/// A task's place among those of its device.
using DeviceTask = std::uint32_t;

/// A request, before its buffers are mapped.
struct Order {
    MessageKind kind = MessageKind::Dma;
    Bytes useful;  ///< what the request and its reply really carry
    Bytes offered; ///< room given to the device to write in
    Bytes used;    ///< what it writes there
};

/// A mapped request, as it reaches the device.
struct Submission {
    Nanoseconds now{};
    Bytes size;
    Nanoseconds extraWork{}; ///< what the host needs to reach the buffers
    std::uint32_t queue = 0;
    bool loops = false;
    const CostModel& costs;
    Random& random;

    [[nodiscard]] Nanoseconds withJitter(Nanoseconds time) const;
    /// The work of a server that has a fixed cost and a rate.
    [[nodiscard]] Nanoseconds workAt(Cost service, Cost rate) const;
};

/// Gives a workload's queues a size and a lock, where they are limited or shared. Otherwise they need
/// neither.
void setQueues(WorkloadOutline& outline, std::uint32_t queues, std::uint32_t entries);

/// What a driver does about a failed mapping.
struct FailureResponse {
    bool retries = false;
    bool logs = true;
    std::string_view remark; ///< follows the kernel's line in the log
};

/// For a driver whose device needs no connection.
struct AlwaysConnected {
    [[nodiscard]] static bool isConnected() { return true; }
    static void connect(const auto& /*work*/, const DmaDevice& /*device*/, DmaLayer& /*dma*/) {}
};

} // namespace bouncescope
