#pragma once

#include "core/machine/devices/driver.h"

namespace bouncescope {

/// The sending side of a network card. Each task keeps its ring full, and each queue sends one packet at a
/// time.
class TransmitDriver : public AlwaysConnected {
public:
    struct Work {
        std::uint64_t packets = 0;
        Bytes packet;
    };

    static const DeviceKind& kind();
    static Work plan(const WorkloadContext& context, WorkloadOutline& outline);

    explicit TransmitDriver(const CostModel& /*costs*/) {}

    DeviceTask addTask(const Work& work, bool isFirst, BufferAllocator& buffers);
    void resumeTask(const Work& work, DeviceTask task, const TransmitDriver& before, const Work& workBefore,
                    DeviceTask taskBefore, bool loops);
    [[nodiscard]] bool hasFinishedPass(const Work& work, DeviceTask task) const;

    std::optional<Order> takeOrder(const Work& work, DeviceTask task, bool loops);
    static void appendMappings(const Work& work, DeviceTask task, Address buffer, Bytes size,
                               std::vector<Mapping>& mappings);
    static FailureResponse mappingFailed(const Work& work, FailureCause cause);
    Nanoseconds submit(const Work& work, DeviceTask task, const Submission& submission);
    bool requestEnded(const Work& work, DeviceTask task, bool failed);

private:
    struct Task {
        std::uint64_t issued = 0;
        std::uint64_t ended = 0;
    };

    std::vector<Task> tasks_;
    std::vector<Nanoseconds> queueFreeAt_; ///< there are never more queues in use than tasks
};

} // namespace bouncescope
