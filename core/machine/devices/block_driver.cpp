#include "core/machine/devices/block_driver.h"

#include "core/machine/dma/scatter.h"

#include <algorithm>

namespace bouncescope {

const DeviceKind& BlockDriver::kind() {
    static const DeviceKind block{
        .driver = "block",
        .workloads = {{"block",
                       "block",
                       {&transfer::size, &transfer::block, &disk::depth, &transfer::offset,
                        &disk::minAlignMask, &disk::pause, &disk::writes, &disk::contiguous,
                        &disk::ignoresMaxMapping, &disk::retries, &deviceQueues, &disk::queueSize}}},
        .words = {.title = "Disk", .noun = "disk", .icon = DeviceIcon::Disk}};
    return block;
}

BlockDriver::Work BlockDriver::plan(const WorkloadContext& context, WorkloadOutline& outline) {
    // Assumed: the most that the disk takes in one request.
    constexpr Bytes deviceLimit = 4_MiB;
    const WorkloadSpec& spec = context.spec;
    outline.device.minAlignMask = spec[disk::minAlignMask];

    // A driver that asks for the largest mapping gets a limit only if its device may bounce.
    const bool limited =
        learnsOfLargestMapping(outline.device, context.boot) && !spec[disk::ignoresMaxMapping];
    Work work{.total = spec[transfer::size],
              .block = spec[transfer::block],
              .largest =
                  std::min(spec[transfer::block],
                           limited ? std::min(deviceLimit, largestMappingFor(outline.device.minAlignMask,
                                                                             context.boot.pool.segment))
                                   : deviceLimit),
              .offset = spec[transfer::offset],
              .pageSize = context.boot.pageSize,
              .writes = spec[disk::writes],
              .mapsWhole = spec[disk::contiguous] || spec[disk::ignoresMaxMapping],
              .retries = spec[disk::retries]};
    work.count = work.total / work.block * divideUp(work.block.count(), work.largest.count()) +
                 divideUp((work.total % work.block).count(), work.largest.count());

    outline.requestsPerTask = work.count;
    outline.lanesPerTask = spec[disk::depth];
    outline.laneBuffer = std::min(work.block, deviceLimit) + work.pageSize;
    outline.pause = spec[disk::pause];
    outline.bandwidth = work.writes ? Cost::DiskWriteBandwidth : Cost::DiskBandwidth;
    outline.operations = Cost::DiskOperations;
    setQueues(outline, spec[deviceQueues], spec[disk::queueSize]);
    return work;
}

Bytes BlockDriver::Work::sizeOf(std::uint64_t index) const {
    const std::uint64_t perBlock = divideUp(block.count(), largest.count());
    index %= count;
    const Bytes blockStart = block * (index / perBlock);
    return std::min(largest, std::min(block, total - blockStart) - largest * (index % perBlock));
}

BlockDriver::BlockDriver(const CostModel& costs)
    : disk_(static_cast<std::size_t>(costs.value(Cost::DiskThreads))) {}

DeviceTask BlockDriver::addTask(const Work& /*work*/, bool /*isFirst*/, BufferAllocator& /*buffers*/) {
    tasks_.emplace_back();
    return static_cast<DeviceTask>(tasks_.size() - 1);
}

void BlockDriver::resumeTask(const Work& work, DeviceTask task, const BlockDriver& before,
                             const Work& workBefore, DeviceTask taskBefore, bool loops) {
    // The requests may now be cut differently.
    const std::uint64_t endedBefore = before.tasks_[taskBefore].ended;
    const std::uint64_t ended = loops ? endedBefore : endedBefore * work.count / workBefore.count;
    tasks_[task] = {ended, ended};
}

bool BlockDriver::hasFinishedPass(const Work& work, DeviceTask task) const {
    return tasks_[task].ended >= work.count;
}

std::optional<Order> BlockDriver::takeOrder(const Work& work, DeviceTask task, bool loops) {
    if (!loops && tasks_[task].issued >= work.count) {
        return std::nullopt;
    }
    const Bytes size = work.sizeOf(tasks_[task].issued++);
    return work.writes ? Order{MessageKind::BlockWrite, size}
                       : Order{MessageKind::BlockRead, size, size, size};
}

void BlockDriver::appendMappings(const Work& work, DeviceTask /*task*/, Address buffer, Bytes size,
                                 std::vector<Mapping>& mappings) {
    const Direction direction = work.writes ? Direction::ToDevice : Direction::FromDevice;
    if (work.mapsWhole) {
        mappings.push_back({.address = buffer + work.offset, .size = size, .direction = direction});
    } else {
        appendPages(mappings, buffer + work.offset, size, direction, BufferRole::Payload, work.pageSize);
    }
}

FailureResponse BlockDriver::mappingFailed(const Work& work, FailureCause cause) {
    // A driver that retries asks the pool for silence, which does not cover an address out of reach.
    const bool overflows = cause == FailureCause::NoPool || cause == FailureCause::AddressOverflow;
    return {.retries = work.retries, .logs = !work.retries || overflows};
}

Nanoseconds BlockDriver::submit(const Work& /*work*/, DeviceTask /*task*/, const Submission& submission) {
    return disk_.serve(submission.now, submission.workAt(Cost::DiskService, Cost::DiskRate));
}

bool BlockDriver::requestEnded(const Work& /*work*/, DeviceTask task, bool /*failed*/) {
    ++tasks_[task].ended;
    return false;
}

} // namespace bouncescope
