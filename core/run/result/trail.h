#pragma once

#include "core/run/result/detail_source.h"

namespace bouncescope {

/// The request that a mapping belongs to.
struct MappingOwner {
    RequestId request = 0;
    MessageKind kind = MessageKind::Dma;
    DeviceId device = unknownDevice;
};

inline MappingOwner ownerOf(const RequestRecord& record) {
    return {record.id, record.kind, record.device};
}

/// Appends a mapping's slots, merged into the last entry where they only extend it.
void appendOwnedRun(std::vector<OwnedRun>& runs, const Mapping& mapping, MappingOwner owner);

/// The runs that were freed most recently, for the slot map's fading trail.
class Trail {
public:
    /// `requestsEnded` is the clock by which the trail fades.
    void add(const Mapping& mapping, MappingOwner owner, std::uint64_t requestsEnded);
    /// Oldest first, with their ages.
    [[nodiscard]] std::vector<OwnedRun> visible(std::uint64_t requestsEnded) const;
    [[nodiscard]] std::size_t size() const { return runs_.size(); }

private:
    std::vector<OwnedRun> runs_; ///< `age` holds the clock's low bits when the run was freed
};

} // namespace bouncescope
