#pragma once

#include "core/base/output_file.h"
#include "core/base/progress.h"
#include "core/output/chart/run_charts.h"

namespace bouncescope {

// The numbers behind each figure. A column's name ends in its unit.

/// A row for each point. Throws InputError with the chart's notice if it has no data.
std::string csvOf(const Chart& chart);
/// A row for each request in `span`, where the chart keeps only the extremes.
void writeLatencyCsv(OutputFile& file, std::span<const ChartedRun> runs, TimeSpan span,
                     const Progress& progress);
/// A row for each run of slots that is held or was lately freed.
std::string csvOf(const Instant& instant, const Run& run);
/// A row for each mapping.
std::string csvOf(const RequestDetail& request, const Run& run);

} // namespace bouncescope
