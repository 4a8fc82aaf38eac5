#pragma once

#include "core/output/chart/run_charts.h"

namespace bouncescope {

/// CSS colours.
struct ReportColors {
    std::string page;
    std::string panel;
    std::string border;
    std::string text;
    std::string mutedText;
};

/// One page that needs no other file: the last run's verdicts and figures within `span`, the given
/// `<svg>` elements, its log and its scenario.
std::string htmlReport(std::span<const ChartedRun> runs, TimeSpan span, std::span<const std::string> figures,
                       const Scenario* scenario, const ReportColors& colors);

} // namespace bouncescope
