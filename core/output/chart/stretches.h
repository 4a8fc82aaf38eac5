#pragma once

#include "core/output/chart/run_charts.h"

namespace bouncescope {

/// "bounced", "direct", "failed"
std::string_view wordFor(RequestClass which);
ChartInk inkFor(RequestClass which);

/// Names each epoch of the last run by what most of its requests did. `withRatios` adds how its mean
/// latency compares with the first epoch's, or with the first run's if that has no changes.
std::vector<ChartBand> stretchesOf(std::span<const ChartedRun> runs, TimeSpan span, bool withRatios);
/// The changes within `span`.
std::vector<ChartMarker> changeMarkersOf(const Run& run, TimeSpan span);

} // namespace bouncescope
