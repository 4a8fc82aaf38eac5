#include "core/machine/devices/ninep/ninep_driver.h"

#include "core/machine/devices/share/virtio_share.h"
#include "core/machine/devices/virtio_ring.h"

#include <utility>

namespace bouncescope {

const DeviceKind& NinepDriver::kind() {
    static const DeviceKind share{
        .driver = "ninep",
        .workloads = fileWorkloadKinds(),
        .requestWork = Cost::GuestWork,
        .ringEntries = ringEntries,
        .usesMount = true,
        .mountType = "9p",
        .words = {.title = "Host: 9p server",
                  .noun = "host",
                  .queue = "virtio ring",
                  .afterFailure = "The request ends with -EIO, and the 9p client disconnects: later requests "
                                  "on this mount fail too.",
                  .icon = DeviceIcon::Server}};
    return share;
}

NinepDriver::Work NinepDriver::plan(const WorkloadContext& context, WorkloadOutline& outline) {
    const MountOptions options = parseMountOptions(context.mount.options, context.kernel);
    const NinepClient client(context.kernel, options, context.boot.pageSize,
                             context.platform.pageSizedIounit);
    const FileWorkload workload = fileWorkloadOf(context.spec);
    Work work{.firstTaskScript = scriptOf(workload, client, true),
              .laterTasksScript = scriptOf(workload, client, false),
              .mountMessages = client.mount(),
              .firstUse = client.firstUse(),
              .pageSize = context.boot.pageSize,
              .canMount = options.canMount()};

    outline.requestsPerTask = messageCount(work.firstTaskScript);
    heedAccessPlatform(context, outline.device);
    if (!work.canMount) {
        outline.obstacle = "The mount fails, since " + std::string(options.refusal.reason) + '.';
        outline.obstacleLogLine = options.refusal.logLine;
    }
    if (client.delaysWriteback() && (workload.job == FileJob::Write || workload.job == FileJob::SmallFiles)) {
        outline.note = "With cache=loose this kernel keeps written data in its page cache; the later "
                       "writeback is not simulated.";
    }
    return work;
}

NinepDriver::NinepDriver(const CostModel& costs)
    : server_(static_cast<std::size_t>(costs.value(Cost::HostThreads))) {}

DeviceTask NinepDriver::addTask(const Work& work, bool isFirst, BufferAllocator& buffers) {
    tasks_.push_back({.buffers = {buffers.take(work.pageSize), buffers.take(work.pageSize),
                                  buffers.take(largestVirtioMsize), buffers.take(1_MiB + largestVirtioMsize),
                                  work.pageSize},
                      .isFirst = isFirst});
    return static_cast<DeviceTask>(tasks_.size() - 1);
}

void NinepDriver::resumeTask(const Work& work, DeviceTask task, const NinepDriver& before,
                             const Work& workBefore, DeviceTask taskBefore, bool /*loops*/) {
    Task& resumed = tasks_[task];
    resumed.cursor = before.tasks_[taskBefore].cursor;
    resumed.cursor.carryOver(resumed.scriptIn(workBefore), resumed.scriptIn(work));
}

bool NinepDriver::hasFinishedPass(const Work& work, DeviceTask task) const {
    return tasks_[task].cursor.atEnd(tasks_[task].scriptIn(work));
}

void NinepDriver::connect(const Work& work, const DmaDevice& device, DmaLayer& dma) {
    connected_ = work.canMount;
    if (!connected_) {
        return;
    }
    mountMessage_ = work.firstUse;
    for (const Repeated& repeated : work.mountMessages) {
        std::vector<Mapping> mappings;
        bouncescope::appendMappings(mappings, repeated.message, tasks_.front().buffers);
        if (!exchangeSilently(dma, std::move(mappings), device)) {
            mountMessage_ = repeated.message;
            return;
        }
    }
}

std::optional<Order> NinepDriver::takeOrder(const Work& work, DeviceTask task, bool loops) {
    Task& sender = tasks_[task];
    if (hasFinishedPass(work, task)) {
        if (!loops) {
            return std::nullopt;
        }
        sender.cursor = {};
    }
    sender.sendsForMount = mountMessage_.has_value();
    taken_ = mountMessage_ ? *std::exchange(mountMessage_, std::nullopt)
                           : sender.cursor.current(sender.scriptIn(work));
    const bool receives = taken_.kind != MessageKind::Twrite;
    return Order{taken_.kind, taken_.request + taken_.reply + taken_.payloadUsed,
                 taken_.replyRoom + (receives ? taken_.payload : 0_B),
                 taken_.reply + (receives ? taken_.payloadUsed : 0_B)};
}

void NinepDriver::appendMappings(const Work& /*work*/, DeviceTask task, Address /*buffer*/, Bytes /*size*/,
                                 std::vector<Mapping>& mappings) const {
    bouncescope::appendMappings(mappings, taken_, tasks_[task].buffers);
}

FailureResponse NinepDriver::mappingFailed(const Work& /*work*/, FailureCause /*cause*/) {
    connected_ = false;
    return {.remark = "the request ends with -EIO, and the 9p client disconnects"};
}

Nanoseconds NinepDriver::submit(const Work& /*work*/, DeviceTask /*task*/, const Submission& submission) {
    return server_.serve(submission.now, submission.workAt(Cost::HostService, Cost::HostRate));
}

bool NinepDriver::requestEnded(const Work& work, DeviceTask task, bool failed) {
    Task& sender = tasks_[task];
    if (sender.sendsForMount) {
        return false;
    }
    if (failed) {
        sender.cursor.abandonCall(sender.scriptIn(work));
    } else {
        sender.cursor.advance(sender.scriptIn(work));
    }
    return !connected_ && hasFinishedPass(work, task);
}

} // namespace bouncescope
