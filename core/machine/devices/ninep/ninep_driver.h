#pragma once

#include "core/machine/devices/driver.h"
#include "core/machine/devices/host.h"
#include "core/machine/devices/ninep/script.h"

namespace bouncescope {

/// The 9p client on its virtio device, and the server in the host.
class NinepDriver {
public:
    struct Work {
        Script firstTaskScript;
        Script laterTasksScript;
        Sequence mountMessages;
        Message firstUse;
        Bytes pageSize;
        bool canMount = true;
    };

    static const DeviceKind& kind();
    static Work plan(const WorkloadContext& context, WorkloadOutline& outline);

    explicit NinepDriver(const CostModel& costs);

    DeviceTask addTask(const Work& work, bool isFirst, BufferAllocator& buffers);
    void resumeTask(const Work& work, DeviceTask task, const NinepDriver& before, const Work& workBefore,
                    DeviceTask taskBefore, bool loops);
    [[nodiscard]] bool hasFinishedPass(const Work& work, DeviceTask task) const;

    /// A message of the mount that would fail is left for a task to send, so that the failure shows.
    void connect(const Work& work, const DmaDevice& device, DmaLayer& dma);
    [[nodiscard]] bool isConnected() const { return connected_; }

    std::optional<Order> takeOrder(const Work& work, DeviceTask task, bool loops);
    void appendMappings(const Work& work, DeviceTask task, Address buffer, Bytes size,
                        std::vector<Mapping>& mappings) const;
    FailureResponse mappingFailed(const Work& work, FailureCause cause);
    Nanoseconds submit(const Work& work, DeviceTask task, const Submission& submission);
    bool requestEnded(const Work& work, DeviceTask task, bool failed);

private:
    struct Task {
        ScriptCursor cursor;
        TaskBuffers buffers;
        bool isFirst = true;
        bool sendsForMount = false; ///< its message is the mount's, and not from its script

        [[nodiscard]] const Script& scriptIn(const Work& work) const {
            return isFirst ? work.firstTaskScript : work.laterTasksScript;
        }
    };

    ServerThreads server_;
    std::vector<Task> tasks_;
    bool connected_ = false;
    std::optional<Message> mountMessage_; ///< goes before the next message of any script
    Message taken_;                       ///< of the latest order
};

} // namespace bouncescope
