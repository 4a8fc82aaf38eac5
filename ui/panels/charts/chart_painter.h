#pragma once

#include "ui/panels/charts/series_plotter.h"

namespace bouncescope {

/// Paints a chart, less its title and caption, over whatever is there.
class ChartPainter {
public:
    void paint(QPainter& painter, const Chart& chart, const ChartLayout& layout, const Theme& theme);

private:
    SeriesPlotter plotter_;
};

} // namespace bouncescope
