#include "core/machine/devices/block_io.h"

#include "core/machine/dma/scatter.h"
#include "core/machine/swiotlb/search_plan.h"

namespace bouncescope {

BlockRequests::BlockRequests(const WorkloadSpec& workload, bool mayBounce)
    : total_(workload.size), block_(workload.block) {
    // Assumed: the most that the disk takes in one request.
    constexpr Bytes deviceLimit = 4_MiB;
    const bool limited = mayBounce && !workload.ignoresMaxMapping;
    largest_ = std::min(block_, limited ? largestMappingFor(workload.minAlignMask) : deviceLimit);
}

std::uint64_t BlockRequests::count() const {
    return total_ / block_ * divideUp(block_.count(), largest_.count()) +
           divideUp((total_ % block_).count(), largest_.count());
}

Bytes BlockRequests::sizeOf(std::uint64_t index) const {
    const std::uint64_t perBlock = divideUp(block_.count(), largest_.count());
    index %= count();
    const Bytes blockStart = block_ * (index / perBlock);
    return std::min(largest_, std::min(block_, total_ - blockStart) - largest_ * (index % perBlock));
}

void appendMappings(std::vector<Mapping>& mappings, const WorkloadSpec& workload, Address buffer,
                    Bytes size) {
    if (workload.kind == WorkloadKind::Network) {
        mappings.push_back({.address = buffer, .size = size, .direction = Direction::FromDevice});
        return;
    }
    const Direction direction = workload.writes ? Direction::ToDevice : Direction::FromDevice;
    if (workload.contiguous || workload.ignoresMaxMapping) {
        mappings.push_back({.address = buffer + workload.offset, .size = size, .direction = direction});
    } else {
        appendPages(mappings, buffer + workload.offset, size, direction, BufferRole::Payload);
    }
}

} // namespace bouncescope
