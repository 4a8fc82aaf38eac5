#include "ui/panels/charts/time_chart_view.h"

#include "core/output/chart/reduction.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bouncescope {

TimeChartView::TimeChartView(QWidget* parent) : ChartView(parent) {
    setToolTip(tr("Click a point for its request. Drag to select a range; click to clear it.\n"
                  "The wheel zooms, Shift and the wheel pan, and a double click goes to that instant.\n"
                  "Keys: arrows read values, + and − zoom, Page Up and Down pan, 0 shows all,\n"
                  "[ and ] start and end a range at the playhead, Esc clears it."));
}

void TimeChartView::setOverlay(const TimeOverlay& overlay) {
    overlay_ = overlay;
    update();
}

bool TimeChartView::isOverTime() const {
    return chart().x.unit == ChartUnit::Time && !chart().x.logarithmic;
}

Nanoseconds TimeChartView::timeAt(double x) const {
    const ChartLayout& placed = chartLayout();
    return Nanoseconds{std::llround(placed.valueAtX(std::clamp(x, placed.plot.left(), placed.plot.right())))};
}

double TimeChartView::positionOf(Nanoseconds time) const {
    const ChartLayout& placed = chartLayout();
    return std::clamp(placed.xOf(toAxis(time)), placed.plot.left(), placed.plot.right());
}

void TimeChartView::paintOverlay(QPainter& painter, const Theme& theme) {
    if (!isOverTime()) {
        return;
    }
    const ChartLayout& placed = chartLayout();
    const QRectF& plot = placed.plot;
    const auto upright = [&](double x, double alpha) {
        painter.fillRect(QRectF(std::floor(x), plot.top(), 1, plot.height()), withAlpha(theme.accent, alpha));
    };
    if (const auto range = dragged_ ? dragged_ : overlay_.range) {
        const double left = positionOf(range->from);
        const double right = positionOf(range->to);
        painter.fillRect(QRectF(left, plot.top(), right - left, plot.height()),
                         withAlpha(theme.accent, 0.16));
        upright(left, 1);
        upright(right, 1);
    }
    if (const double x = placed.xOf(toAxis(overlay_.playhead)); placed.shows({x, plot.top()})) {
        upright(x, 0.55);
    }
    if (overlay_.selectedPoint) {
        const QPointF point(placed.xOf(overlay_.selectedPoint->x()), placed.yOf(overlay_.selectedPoint->y()));
        if (placed.shows(point)) {
            painter.setPen(QPen(theme.accent, 2));
            painter.drawEllipse(point, 6, 6);
        }
    }
}

bool TimeChartView::usesKey(int key) const {
    constexpr std::array keys{Qt::Key_Plus,   Qt::Key_Equal,    Qt::Key_Minus,       Qt::Key_0,
                              Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_BracketLeft, Qt::Key_BracketRight};
    return ChartView::usesKey(key) || std::ranges::find(keys, key) != keys.end() ||
           (key == Qt::Key_Escape && overlay_.range);
}

void TimeChartView::wheelEvent(QWheelEvent* event) {
    if (!isOverTime()) {
        event->ignore();
        return;
    }
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    if (event->modifiers() & Qt::ShiftModifier || std::abs(notches.x()) > std::abs(notches.y())) {
        emit panRequested(-(notches.x() + notches.y()) / 8);
    } else {
        emit zoomRequested(std::pow(0.75, notches.y()), timeAt(event->position().x()));
    }
}

void TimeChartView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && isOverTime()) {
        pressedAt_ = timeAt(event->position().x());
    }
}

void TimeChartView::mouseMoveEvent(QMouseEvent* event) {
    constexpr double shortestDrag = 5;
    ChartView::mouseMoveEvent(event);
    if (pressedAt_ &&
        (dragged_ || std::abs(event->position().x() - positionOf(*pressedAt_)) > shortestDrag)) {
        const Nanoseconds time = timeAt(event->position().x());
        dragged_ = TimeSpan{std::min(time, *pressedAt_), std::max(time, *pressedAt_)};
        update();
    }
}

void TimeChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    pressedAt_.reset();
    if (const auto range = std::exchange(dragged_, std::nullopt); range && range->length() > Nanoseconds{0}) {
        emit rangeSelected(range->from, range->to);
    } else if (overlay_.range && isOverTime()) {
        emit rangeCleared();
    } else {
        ChartView::mouseReleaseEvent(event);
    }
    update();
}

void TimeChartView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && isOverTime()) {
        emit seekRequested(timeAt(event->position().x()));
    }
}

void TimeChartView::keyPressEvent(QKeyEvent* event) {
    const Nanoseconds now = overlay_.playhead;
    const Nanoseconds centre = isOverTime() ? timeAt(positionOf(now)) : now;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_Minus:
        emit zoomRequested(event->key() == Qt::Key_Minus ? 2 : 0.5, centre);
        break;
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        emit panRequested(event->key() == Qt::Key_PageUp ? -0.5 : 0.5);
        break;
    case Qt::Key_0:
        emit zoomResetRequested();
        break;
    case Qt::Key_BracketLeft:
        emit rangeSelected(now, std::max(now, overlay_.range ? overlay_.range->to : now));
        break;
    case Qt::Key_BracketRight:
        emit rangeSelected(std::min(now, overlay_.range ? overlay_.range->from : Nanoseconds{0}), now);
        break;
    case Qt::Key_Escape:
        emit rangeCleared();
        break;
    default:
        ChartView::keyPressEvent(event);
    }
}

} // namespace bouncescope
