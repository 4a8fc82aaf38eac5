#pragma once

#include "ui/kit/theme/theme.h"
#include "ui/panels/charts/chart_layout.h"

#include <memory>

class QAreaSeries;
class QChart;
class QGraphicsScene;
class QLineSeries;
class QPainter;
class QValueAxis;

namespace bouncescope {

/// Draws a chart's series with Qt Charts, whose objects it keeps from one redraw to the next. No text
/// goes through Qt Charts, which would read it as HTML. For the GUI thread only.
class SeriesPlotter {
public:
    SeriesPlotter();
    ~SeriesPlotter();
    SeriesPlotter(const SeriesPlotter&) = delete;
    SeriesPlotter& operator=(const SeriesPlotter&) = delete;

    void paint(QPainter& painter, const Chart& chart, const ChartLayout& layout, const Theme& theme);

private:
    void addLine(const QList<QPointF>& points, const QPen& pen, const QImage& marker, double markerSize);
    void addArea(const QList<QPointF>& outline, double floor, const QColor& fill);

    std::unique_ptr<QGraphicsScene> scene_;
    QChart* chart_;
    QValueAxis* xAxis_;
    QValueAxis* yAxis_;
    std::vector<QLineSeries*> lines_;
    std::vector<QAreaSeries*> areas_;
    std::size_t linesUsed_ = 0;
    std::size_t areasUsed_ = 0;
};

} // namespace bouncescope
