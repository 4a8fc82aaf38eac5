#pragma once

#include "core/output/chart/run_charts.h"

namespace bouncescope {

/// The settings that bear on a run, and its changes up to `until`, in a sentence or two.
std::string settingsCaption(const Scenario& scenario, Nanoseconds until = never);
/// What the runs' times rest on, and which cause is only inferred.
std::string basisCaption(std::span<const ChartedRun> runs);
/// Both, with the basis on the last line. Runs after the first name only what differs from it.
std::string captionOf(std::span<const ChartedRun> runs);

} // namespace bouncescope
