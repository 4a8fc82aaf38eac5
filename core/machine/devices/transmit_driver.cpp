#include "core/machine/devices/transmit_driver.h"

#include "core/machine/devices/network_driver.h"

#include <algorithm>

namespace bouncescope {

const DeviceKind& TransmitDriver::kind() {
    static const DeviceKind card{
        .driver = "transmit",
        .workloads = {{"transmit",
                       "transmit",
                       {&network::packets, &network::packet, &network::ring, &deviceQueues}}},
        .words = {.title = "Network card",
                  .noun = "card",
                  .queue = "transmit ring",
                  .payload = "packet",
                  .afterFailure = "The driver drops the packet."},
        .sharesDeviceWith = NetworkDriver::kind().driver};
    return card;
}

TransmitDriver::Work TransmitDriver::plan(const WorkloadContext& context, WorkloadOutline& outline) {
    const WorkloadSpec& spec = context.spec;
    outline.requestsPerTask = spec[network::packets];
    outline.lanesPerTask = spec[network::ring];
    outline.laneBuffer = spec[network::packet];
    outline.bandwidth = Cost::NetBandwidth;
    outline.operations = Cost::NetOperations;
    setQueues(outline, spec[deviceQueues], 0);
    return {spec[network::packets], spec[network::packet]};
}

DeviceTask TransmitDriver::addTask(const Work& /*work*/, bool /*isFirst*/, BufferAllocator& /*buffers*/) {
    tasks_.emplace_back();
    queueFreeAt_.emplace_back();
    return static_cast<DeviceTask>(tasks_.size() - 1);
}

void TransmitDriver::resumeTask(const Work& /*work*/, DeviceTask task, const TransmitDriver& before,
                                const Work& /*workBefore*/, DeviceTask taskBefore, bool /*loops*/) {
    tasks_[task].issued = tasks_[task].ended = before.tasks_[taskBefore].ended;
}

bool TransmitDriver::hasFinishedPass(const Work& work, DeviceTask task) const {
    return tasks_[task].ended >= work.packets;
}

std::optional<Order> TransmitDriver::takeOrder(const Work& work, DeviceTask task, bool loops) {
    if (!loops && tasks_[task].issued >= work.packets) {
        return std::nullopt;
    }
    ++tasks_[task].issued;
    return Order{MessageKind::Transmit, work.packet};
}

void TransmitDriver::appendMappings(const Work& /*work*/, DeviceTask /*task*/, Address buffer, Bytes size,
                                    std::vector<Mapping>& mappings) {
    mappings.push_back({.address = buffer, .size = size, .direction = Direction::ToDevice});
}

FailureResponse TransmitDriver::mappingFailed(const Work& /*work*/, FailureCause /*cause*/) {
    return {};
}

Nanoseconds TransmitDriver::submit(const Work& /*work*/, DeviceTask /*task*/, const Submission& submission) {
    Nanoseconds& freeAt = queueFreeAt_.at(submission.queue);
    freeAt = std::max(freeAt, submission.now) + submission.workAt(Cost::NetService, Cost::NetRate);
    return freeAt;
}

bool TransmitDriver::requestEnded(const Work& /*work*/, DeviceTask task, bool /*failed*/) {
    ++tasks_[task].ended;
    return false;
}

} // namespace bouncescope
