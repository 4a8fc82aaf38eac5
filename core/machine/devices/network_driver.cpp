#include "core/machine/devices/network_driver.h"

#include <algorithm>

namespace bouncescope {

const DeviceKind& NetworkDriver::kind() {
    static const DeviceKind card{
        .driver = "network",
        .workloads = {{"network",
                       "network",
                       {&network::packets, &network::packet, &network::ring, &network::interval,
                        &network::reusesBuffers, &deviceQueues}}},
        .postsBuffers = true,
        .words = {.title = "Network card",
                  .noun = "card",
                  .queue = "receive ring",
                  .payload = "packet",
                  .afterFailure =
                      "The buffer is not posted, so the ring has one fewer for incoming packets."}};
    return card;
}

NetworkDriver::Work NetworkDriver::plan(const WorkloadContext& context, WorkloadOutline& outline) {
    const WorkloadSpec& spec = context.spec;
    outline.requestsPerTask = spec[network::packets];
    outline.lanesPerTask = spec[network::ring];
    outline.laneBuffer = spec[network::packet];
    outline.reusesBuffers = spec[network::reusesBuffers];
    const std::uint32_t queues = spec[deviceQueues] > 0 ? spec[deviceQueues] : spec.tasks;
    return {spec[network::packets], spec[network::packet], spec[network::interval],
            static_cast<std::uint32_t>(divideUp(spec.tasks, queues))};
}

DeviceTask NetworkDriver::addTask(const Work& /*work*/, bool /*isFirst*/, BufferAllocator& /*buffers*/) {
    tasks_.emplace_back();
    return static_cast<DeviceTask>(tasks_.size() - 1);
}

void NetworkDriver::resumeTask(const Work& /*work*/, DeviceTask task, const NetworkDriver& before,
                               const Work& /*workBefore*/, DeviceTask taskBefore, bool /*loops*/) {
    tasks_[task].assigned = tasks_[task].received = before.tasks_[taskBefore].received;
}

void NetworkDriver::startTask(const Work& work, DeviceTask task, Nanoseconds now) {
    tasks_[task].nextPacket = now + work.interval;
}

bool NetworkDriver::hasFinishedPass(const Work& work, DeviceTask task) const {
    return tasks_[task].received >= work.packets;
}

/// The ring stays full after its last packet, for as long as anything else runs.
std::optional<Order> NetworkDriver::takeOrder(const Work& work, DeviceTask /*task*/, bool /*loops*/) {
    return Order{MessageKind::Receive, work.packet, work.packet, work.packet};
}

void NetworkDriver::appendMappings(const Work& /*work*/, DeviceTask /*task*/, Address buffer, Bytes size,
                                   std::vector<Mapping>& mappings) {
    mappings.push_back({.address = buffer, .size = size, .direction = Direction::FromDevice});
}

FailureResponse NetworkDriver::mappingFailed(const Work& /*work*/, FailureCause /*cause*/) {
    return {.retries = true};
}

/// Packets fill the ring's buffers in the order in which they were posted.
Nanoseconds NetworkDriver::submit(const Work& work, DeviceTask task, const Submission& submission) {
    Task& ring = tasks_[task];
    if (!submission.loops && ring.assigned >= work.packets) {
        return never;
    }
    ++ring.assigned;
    const Nanoseconds arrival = std::max(ring.nextPacket, submission.now);
    // The tasks get equal shares of their queue and of the card.
    const CostModel& costs = submission.costs;
    const Nanoseconds inQueue = costs.time(Cost::NetService) + costs.timeToMove(work.packet, Cost::NetRate);
    const Nanoseconds inCard =
        std::max(costs.timeToMove(work.packet, Cost::NetBandwidth), costs.timeForOne(Cost::NetOperations));
    ring.nextPacket =
        arrival + std::max<Nanoseconds>({submission.withJitter(work.interval), inQueue * work.tasksPerQueue,
                                         inCard * std::ssize(tasks_)});
    return arrival;
}

bool NetworkDriver::requestEnded(const Work& /*work*/, DeviceTask task, bool /*failed*/) {
    ++tasks_[task].received;
    return false;
}

} // namespace bouncescope
