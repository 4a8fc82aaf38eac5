#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/analysis/summary/summary_figures.h"
#include "core/analysis/sweep/sweep.h"
#include "core/output/chart/run_charts.h"

namespace bouncescope {

/// Valid for as long as the comparison is.
std::vector<ChartedRun> chartedRunsOf(const Comparison& comparison);
/// Elapsed times as bars, with any published measurement beside its run.
Chart comparisonChart(const Comparison& comparison);

enum class SweepStyle {
    Automatic, ///< lines for one setting, a heat map for two
    Lines,
    HeatMap,
};

Chart sweepChart(const Sweep& sweep, const SummaryFigure& figure, SweepStyle style = SweepStyle::Automatic);
/// The run that a point of a sweepChart stands for.
const SweepPoint& sweepPointAt(const Sweep& sweep, const Chart& chart, ChartPointIndex index);

} // namespace bouncescope
