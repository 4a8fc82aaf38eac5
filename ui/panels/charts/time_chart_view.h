#pragma once

#include "core/output/chart/run_charts.h"
#include "ui/panels/charts/chart_view.h"

namespace bouncescope {

/// What a time chart shows over its data.
struct TimeOverlay {
    Nanoseconds playhead{};
    std::optional<TimeSpan> range;
    std::optional<QPointF> selectedPoint; ///< in the axes' units
};

/// A chart of a run, with its playhead and selection. Over a time axis it asks for zoom and for ranges.
class TimeChartView : public ChartView {
    Q_OBJECT

public:
    explicit TimeChartView(QWidget* parent = nullptr);

    void setOverlay(const TimeOverlay& overlay);

signals:
    void zoomRequested(double factor, bouncescope::Nanoseconds centre);
    void panRequested(double fraction);
    void zoomResetRequested();
    void seekRequested(bouncescope::Nanoseconds time);
    void rangeSelected(bouncescope::Nanoseconds from, bouncescope::Nanoseconds to);
    void rangeCleared();

protected:
    void paintOverlay(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] bool usesKey(int key) const override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] bool isOverTime() const;
    [[nodiscard]] Nanoseconds timeAt(double x) const;
    [[nodiscard]] double positionOf(Nanoseconds time) const;

    TimeOverlay overlay_;
    std::optional<Nanoseconds> pressedAt_;
    std::optional<TimeSpan> dragged_;
};

} // namespace bouncescope
