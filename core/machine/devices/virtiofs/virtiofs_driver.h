#pragma once

#include "core/machine/devices/driver.h"
#include "core/machine/devices/host.h"
#include "core/machine/devices/share/script.h"

namespace bouncescope {

/// FUSE on a virtio device with one queue, and the server in the host.
class VirtiofsDriver {
public:
    struct Work {
        Script script;
        Bytes pageSize;
        bool retries = false;
    };

    static const DeviceKind& kind();
    static Work plan(const WorkloadContext& context, WorkloadOutline& outline);

    explicit VirtiofsDriver(const CostModel& costs);

    DeviceTask addTask(const Work& work, bool isFirst, BufferAllocator& buffers);
    void resumeTask(const Work& work, DeviceTask task, const VirtiofsDriver& before, const Work& workBefore,
                    DeviceTask taskBefore, bool loops);
    [[nodiscard]] bool hasFinishedPass(const Work& work, DeviceTask task) const;

    void connect(const Work& work, const DmaDevice& device, DmaLayer& dma) const;
    /// Unlike 9p's, the mount outlives a failed request.
    [[nodiscard]] static bool isConnected() { return true; }

    std::optional<Order> takeOrder(const Work& work, DeviceTask task, bool loops);
    void appendMappings(const Work& work, DeviceTask task, Address buffer, Bytes size,
                        std::vector<Mapping>& mappings) const;
    static FailureResponse mappingFailed(const Work& work, FailureCause cause);
    Nanoseconds submit(const Work& work, DeviceTask task, const Submission& submission);
    bool requestEnded(const Work& work, DeviceTask task, bool failed);

private:
    struct Task {
        ScriptCursor cursor;
        Address headers;
        Address table;
        Address arguments;
        Address payload;

        /// In the order in which virtio maps them.
        void appendPieces(const Message& message, Bytes page, std::vector<Mapping>& mappings) const;
    };

    ServerThreads server_;
    std::vector<Task> tasks_;
};

} // namespace bouncescope
