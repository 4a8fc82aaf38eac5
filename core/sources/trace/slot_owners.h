#pragma once

#include "core/sources/trace/trace.h"

#include <unordered_map>

namespace bouncescope {

/// Which traced mapping holds each bounce address. An unmap or a copy names only the address.
class SlotOwners {
public:
    /// No mapping of the trace has been there, so one from before it may be.
    static constexpr TraceIndex untouched = noTraceIndex;
    static constexpr TraceIndex freed = noTraceIndex - 1;

    static constexpr bool isMapping(TraceIndex owner) { return owner < freed; }

    /// A slot of the main pool.
    TraceIndex& at(SlotIndex slot) {
        if (slot >= inPool_.size()) {
            inPool_.resize(roundUp(slot + 1, segmentSlots), untouched);
        }
        return inPool_[slot];
    }
    /// An address in any other pool.
    TraceIndex& elsewhere(std::uint64_t address) {
        return elsewhere_.try_emplace(address, untouched).first->second;
    }

private:
    std::vector<TraceIndex> inPool_;
    std::unordered_map<std::uint64_t, TraceIndex> elsewhere_;
};

} // namespace bouncescope
