#pragma once

#include "core/sources/trace/trace_event.h"

#include <vector>

namespace bouncescope {

/// Reads the text after the name of a dma:* event, as the kernel or `trace-cmd report` prints it.
/// False if a field is missing or damaged.
bool readDmaFields(std::string_view text, TraceEvent& event, std::vector<ListEntry>& entries);

} // namespace bouncescope
