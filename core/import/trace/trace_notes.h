#pragma once

#include "core/import/trace/trace.h"

namespace bouncescope {

/// A sentence for each way in which events are missing. Empty for a whole trace.
std::vector<std::string> gapNotes(const Trace& trace);
/// Those, then what the trace cannot show and how to read its figures.
std::vector<std::string> traceNotes(const Trace& trace);

} // namespace bouncescope
