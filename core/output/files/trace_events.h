#pragma once

#include "core/base/output_file.h"
#include "core/base/progress.h"
#include "core/output/chart/run_charts.h"

namespace bouncescope {

inline constexpr std::uint64_t mostExportedRequests = 2'000'000;
/// Beyond this many requests their phases are only arguments, not slices of their own.
inline constexpr std::uint64_t mostRequestsWithPhaseSlices = 50'000;

/// The requests that end in `span`, in the Trace Event format: a track for each CPU, a counter of slots,
/// and an instant for each change. Throws InputError and Cancelled.
void writeTraceEvents(OutputFile& file, const Run& run, TimeSpan span, const Progress& progress);

} // namespace bouncescope
