#pragma once

#include "core/sources/trace/trace_event.h"

#include <functional>

namespace bouncescope {

struct DatOutcome {
    bool complete = false;
    std::uint32_t cpus = 0;
    std::uint64_t damagedEvents = 0;
};

/// Gives every event of an open trace.dat to `sink`, in order of time, and closes the descriptor.
/// libtracecmd trusts its input and may crash or spin on a damaged file: use readDatEvents instead.
DatOutcome decodeDat(int descriptor, const std::function<void(const TraceEvent&)>& sink);

} // namespace bouncescope
