#pragma once

#include "core/sources/trace/trace.h"

#include <span>

namespace bouncescope {

/// A dma event that unmaps what the trace did not see mapped. One of a list has no address or size.
struct StrayUnmap {
    Nanoseconds time{};
    Address bus;
    Bytes size;
    std::uint16_t device = 0;
};

/// Finds the slots of a trace that has dma events but no kprobes. A bounced mapping's bus address is that of
/// its slot, but no event says where the pool starts, so that is inferred from the addresses.
void placeByBusAddress(Trace& trace, std::span<const StrayUnmap> strays);

} // namespace bouncescope
