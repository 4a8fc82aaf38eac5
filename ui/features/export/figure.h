#pragma once

#include "core/output/chart/chart.h"
#include "core/run/scenario/scenario.h"
#include "ui/kit/theme/theme.h"

#include <QRectF>
#include <QSize>

#include <functional>
#include <memory>

class QPainter;

namespace bouncescope {

/// An axis's ends as the user wrote them, since their unit depends on the chart. Empty ones are fitted.
struct AxisLimits {
    std::string minimum;
    std::string maximum;

    /// Throws an InputError that names the option, given "x" or "y".
    void applyTo(ChartAxis& axis, const std::string& letter) const;
};

struct FigureStyle {
    static constexpr QSize smallest{240, 160};
    static constexpr int longestSide = 8192; ///< in pixels, once scaled

    std::optional<QSize> size; ///< in pixels of 1/96 inch; empty for the figure's own
    double scale = 1;          ///< multiplies the pixels of a PNG or an animation
    const Theme* theme = &Theme::light();
    AxisLimits x;
    AxisLimits y;

    /// Throws InputError beyond the limits.
    [[nodiscard]] QSize checkedSize(QSize ownSize) const;
};

/// A picture that can be painted at any size, in any format. For the GUI thread only.
struct Figure {
    std::string title;
    std::string caption; ///< if it must be cut, its last line stays
    std::function<void(QPainter&, const QRectF&, const Theme&)> paintBody;
    QSize ownSize{960, 540};
    bool framed = true;                       ///< by its title and caption; otherwise the body fills it
    std::shared_ptr<const Scenario> scenario; ///< to embed; may be null
};

Figure figureOf(Chart chart);

/// Fills `rect`. Beyond its own size a figure is magnified, so that its text stays in proportion.
void paintFigure(QPainter& painter, const QRectF& rect, const Figure& figure, const Theme& theme);

} // namespace bouncescope
