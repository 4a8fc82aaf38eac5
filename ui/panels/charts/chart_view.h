#pragma once

#include "ui/panels/charts/chart_painter.h"

#include <QImage>
#include <QWidget>

namespace bouncescope {

/// Shows any chart, less its title and caption, from a cached image. Hovering or the arrow keys give a
/// point's values; a click or Enter chooses it.
class ChartView : public QWidget {
    Q_OBJECT

public:
    explicit ChartView(QWidget* parent = nullptr);

    void setChart(Chart chart);
    [[nodiscard]] const Chart& chart() const { return chart_; }
    [[nodiscard]] const ChartLayout& chartLayout() const;
    [[nodiscard]] QSize sizeHint() const override { return {640, 320}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {240, 90}; }

signals:
    /// Indexes into `chart().series` and that series' `points`.
    void pointChosen(std::size_t series, std::size_t point);

protected:
    /// For what changes more often than the chart.
    virtual void paintOverlay(QPainter& painter, const Theme& theme);
    /// Whether it takes this key ahead of the window's shortcuts.
    [[nodiscard]] virtual bool usesKey(int key) const;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setCurrent(std::optional<ChartPointIndex> index);
    void stepCurrent(int seriesStep, int pointStep);
    void paintReadout(QPainter& painter, const Theme& theme) const;

    Chart chart_;
    mutable std::optional<ChartLayout> layout_;
    ChartPainter painter_;
    QImage image_;
    bool imageIsStale_ = true;
    std::optional<QPointF> pointer_;
    std::optional<ChartPointIndex> current_;
};

} // namespace bouncescope
