#include "core/machine/devices/virtiofs/virtiofs_driver.h"

#include "core/machine/devices/share/virtio_share.h"
#include "core/machine/devices/virtio_ring.h"
#include "core/machine/devices/virtiofs/fuse_client.h"
#include "core/machine/dma/scatter.h"

namespace bouncescope {
namespace {

constexpr Bytes fuseRequestHeader = 40_B;
constexpr Bytes fuseReplyHeader = 16_B;

std::string virtiofsNote(const FileWorkload& workload, Bytes page) {
    std::string note = "virtio-fs times are assumed: a request costs what a 9p message does, and a listing "
                       "as much again for each entry.";
    if (workload.job == FileJob::Read) {
        note += " Its readahead is fitted to the recordings of 6.12 and 7.3.";
    }
    if (workload.job == FileJob::Write && workload.size > workload.block && workload.block % page != 0_B) {
        note += " Each write is taken to start at a page; a real one that does not takes a piece more.";
    }
    return note;
}

} // namespace

const DeviceKind& VirtiofsDriver::kind() {
    constexpr std::string_view notNinep = "virtio-fs has no 9p options.";
    static const DeviceKind share{
        .driver = "virtiofs",
        .workloads = fileWorkloadKinds(),
        .requestWork = Cost::GuestWork,
        .ringEntries = ringEntries,
        .usesMount = true,
        .mountType = "virtiofs",
        .bestBasis = Basis::Assumed,
        .ignoredSettings = {{"mount.options", notNinep},
                            {"mount.msize", notNinep},
                            {"mount.cache", notNinep},
                            {"workload.offset", "virtio-fs maps the page cache, not the program's buffer."}},
        .words = {.title = "Host: virtio-fs server",
                  .noun = "host",
                  .queue = "virtio ring",
                  .afterFailure = "The request ends with -ENOMEM, but the mount lives on.",
                  .icon = DeviceIcon::Server},
        .sharesDeviceWith = "ninep"};
    return share;
}

VirtiofsDriver::Work VirtiofsDriver::plan(const WorkloadContext& context, WorkloadOutline& outline) {
    const Bytes page = context.boot.pageSize;
    const FileWorkload workload = fileWorkloadOf(context.spec);
    Work work{.script = FuseClient(context.kernel, page).scriptOf(workload),
              .pageSize = page,
              .retries = context.kernel.virtiofsRetries};
    outline.requestsPerTask = messageCount(work.script);
    outline.note = virtiofsNote(workload, page);
    if (context.mount.device.empty()) {
        outline.device.name = kind().mountType;
    }
    heedAccessPlatform(context, outline.device);
    return work;
}

VirtiofsDriver::VirtiofsDriver(const CostModel& costs)
    : server_(static_cast<std::size_t>(costs.value(Cost::HostThreads))) {}

DeviceTask VirtiofsDriver::addTask(const Work& work, bool /*isFirst*/, BufferAllocator& buffers) {
    // The arguments can hold a whole listing, and a payload starts anywhere in the first MiB.
    tasks_.push_back({.headers = buffers.take(work.pageSize),
                      .table = buffers.take(work.pageSize),
                      .arguments = buffers.take(128_KiB),
                      .payload = buffers.take(2_MiB)});
    return static_cast<DeviceTask>(tasks_.size() - 1);
}

void VirtiofsDriver::resumeTask(const Work& work, DeviceTask task, const VirtiofsDriver& before,
                                const Work& workBefore, DeviceTask taskBefore, bool /*loops*/) {
    tasks_[task].cursor = before.tasks_[taskBefore].cursor;
    tasks_[task].cursor.carryOver(workBefore.script, work.script);
}

bool VirtiofsDriver::hasFinishedPass(const Work& work, DeviceTask task) const {
    return tasks_[task].cursor.atEnd(work.script);
}

void VirtiofsDriver::connect(const Work& work, const DmaDevice& device, DmaLayer& dma) const {
    std::vector<Mapping> mappings;
    tasks_.front().appendPieces(FuseClient::init(), work.pageSize, mappings);
    // If this fails, so does the first request of a task, where it shows.
    exchangeSilently(dma, std::move(mappings), device);
}

std::optional<Order> VirtiofsDriver::takeOrder(const Work& work, DeviceTask task, bool loops) {
    if (hasFinishedPass(work, task)) {
        if (!loops) {
            return std::nullopt;
        }
        tasks_[task].cursor = {};
    }
    const Message message = tasks_[task].cursor.current(work.script);
    const bool receives = message.kind != MessageKind::FuseWrite;
    const Bytes reply = fuseReplyHeader + message.reply;
    return Order{message.kind, fuseRequestHeader + message.request + reply + message.payloadUsed,
                 fuseReplyHeader + message.replyRoom + (receives ? message.payload : 0_B),
                 reply + (receives ? message.payloadUsed : 0_B)};
}

void VirtiofsDriver::appendMappings(const Work& work, DeviceTask task, Address /*buffer*/, Bytes /*size*/,
                                    std::vector<Mapping>& mappings) const {
    // The cursor moves on only when the request ends, so a retry finds the same message.
    tasks_[task].appendPieces(tasks_[task].cursor.current(work.script), work.pageSize, mappings);
}

void VirtiofsDriver::Task::appendPieces(const Message& message, Bytes page,
                                        std::vector<Mapping>& mappings) const {
    const auto appendWhole = [&](Address address, Bytes size, Direction direction, BufferRole role) {
        if (size > 0_B) {
            mappings.push_back({.address = address, .size = size, .direction = direction, .role = role});
        }
    };
    // Whole pages of the page cache, wherever the program's buffer starts.
    const Address pages = payload + (message.payloadOffset - message.payloadOffset % page);
    const bool sends = message.kind == MessageKind::FuseWrite;
    appendWhole(headers, fuseRequestHeader, Direction::ToDevice, BufferRole::Request);
    appendWhole(arguments, message.request, Direction::ToDevice, BufferRole::Request);
    appendPages(mappings, pages, sends ? message.payload : 0_B, Direction::ToDevice, BufferRole::Payload,
                page);
    appendWhole(headers + fuseRequestHeader, fuseReplyHeader, Direction::FromDevice, BufferRole::Reply);
    appendWhole(arguments + message.request, message.replyRoom, Direction::FromDevice, BufferRole::Reply);
    appendPages(mappings, pages, sends ? 0_B : message.payload, Direction::FromDevice, BufferRole::Payload,
                page);
    appendDescriptorTable(mappings, table);
}

FailureResponse VirtiofsDriver::mappingFailed(const Work& work, FailureCause /*cause*/) {
    return {.retries = work.retries,
            .remark =
                work.retries ? "virtio-fs will try the request again" : "the request ends with -ENOMEM"};
}

Nanoseconds VirtiofsDriver::submit(const Work& work, DeviceTask task, const Submission& submission) {
    const auto entries =
        static_cast<std::int64_t>(FuseClient::entriesIn(tasks_[task].cursor.current(work.script)));
    const Nanoseconds lookups = submission.withJitter(submission.costs.time(Cost::HostService) * entries);
    return server_.serve(submission.now, submission.workAt(Cost::HostService, Cost::HostRate) + lookups);
}

bool VirtiofsDriver::requestEnded(const Work& work, DeviceTask task, bool failed) {
    if (failed) {
        tasks_[task].cursor.abandonCall(work.script);
    } else {
        tasks_[task].cursor.advance(work.script);
    }
    return false;
}

} // namespace bouncescope
