#pragma once

#include "ui/panels/charts/chart_layout.h"

namespace bouncescope {

// The steps of layOutChart that keep texts clear of each other.

/// Fills rows from `top` down, and returns the height that they take.
double placeLegend(const Chart& chart, ChartLayout& layout, double top);
/// Stacks rows below `top`, and returns the height that they take. Where there is no room for all, later
/// markers win. It needs only the plot's left and right.
double placeMarkerLabels(const Chart& chart, ChartLayout& layout, double top);
/// Above or below each band's data, wherever there is room.
void placeBandLabels(const Chart& chart, ChartLayout& layout);

} // namespace bouncescope
