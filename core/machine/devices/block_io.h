#pragma once

#include "core/machine/devices/workload_spec.h"
#include "core/machine/dma/mapping.h"

#include <vector>

namespace bouncescope {

/// How the block layer cuts one task's disk traffic into requests.
class BlockRequests {
public:
    BlockRequests() = default;
    /// A driver that asks for the largest mapping gets a limit only if its device may bounce.
    BlockRequests(const WorkloadSpec& workload, bool mayBounce);

    [[nodiscard]] std::uint64_t count() const;
    /// Of request `index`, which is counted on through every pass.
    [[nodiscard]] Bytes sizeOf(std::uint64_t index) const;

private:
    Bytes total_;
    Bytes block_ = pageSize;
    Bytes largest_ = pageSize;
};

/// For a disk request or a packet: a page at a time, or all in one if the buffer is contiguous.
void appendMappings(std::vector<Mapping>& mappings, const WorkloadSpec& workload, Address buffer, Bytes size);

} // namespace bouncescope
