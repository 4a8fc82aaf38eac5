#include "ui/features/export/run_figures.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/text.h"
#include "core/output/chart/caption.h"
#include "core/output/chart/reduction.h"
#include "ui/features/export/path_figure.h"
#include "ui/features/export/window_figure.h"
#include "ui/panels/charts/chart_layout.h"
#include "ui/panels/pool/slot_painter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace bouncescope {
namespace {

Figure labelled(Figure figure, const FigureSource& source, std::span<const ChartedRun> runs) {
    figure.title = source.run->title + std::string(figureTitleSeparator) + figure.title;
    figure.caption = captionOf(runs);
    figure.scenario = source.savedScenario();
    return figure;
}

/// For what shows one run alone.
Figure labelled(Figure figure, const FigureSource& source) {
    return labelled(std::move(figure), source,
                    std::array{ChartedRun{source.run.get(), "", source.playhead.value_or(never)}});
}

Chart limitedChart(RunChart which, const FigureSource& source, TimeSpan span, const FigureStyle& style) {
    // More columns than this add bytes, but nothing that can be seen.
    const int columns = std::clamp(style.size.value_or(Figure{}.ownSize).width() / 3, 60, 320);
    Chart chart = chartOf(which, source.runs(), span, columns);
    if (which == RunChart::Histogram && source.range) {
        chart.x.title += " from " + formatTime(span.from) + " to " + formatTime(span.to);
    }
    style.x.applyTo(chart.x, "x");
    style.y.applyTo(chart.y, "y");
    return chart;
}

Figure slotsFigure(const FigureSource& source, Nanoseconds time) {
    const auto sceneOf = [time](const Run& run) {
        return slotSceneOf(run, run.details->instantAt(std::min(time, run.end)));
    };
    SlotScene scene = sceneOf(*source.run);
    scene.selected = source.request;
    const auto baseline = source.baseline ? std::optional{sceneOf(*source.baseline)} : std::nullopt;
    return {.title = "Slots at " + formatTime(time),
            .paintBody = [scene, baseline](QPainter& painter, const QRectF& rect, const Theme& theme) {
                paintSlotMap(painter, rect, scene, theme, baseline ? &*baseline : nullptr);
            }};
}

FigureFrames chartFrames(RunChart which, const FigureSource& source, const FigureStyle& style) {
    const TimeSpan span = chartedSpan(which, source, style);
    // The last frame's axes serve for all, so that nothing jumps.
    const ChartLayout last = layOutChart(limitedChart(which, source, span, style), {0, 0, 900, 400});
    return [=](double fraction) {
        FigureSource partial = source;
        partial.playhead = std::min(span.at(fraction), source.playhead.value_or(never));
        Chart chart = limitedChart(which, partial, span, style);
        chart.x.minimum = last.x.low;
        chart.x.maximum = last.x.high;
        chart.y.minimum = last.y.low;
        chart.y.maximum = last.y.high;
        return labelled(figureOf(std::move(chart)), source, source.runs());
    };
}

void checkFigure(std::string_view name, const FigureStyle& style) {
    const std::vector<std::string> names = figureNames();
    if (std::ranges::find(names, name) == names.end()) {
        throw InputError("--chart", 0,
                         fmt::format("{} is not one of {}{}", inQuotes(name), fmt::join(names, ", "),
                                     suggestion(name, names)));
    }
    if (!(style.x.minimum + style.x.maximum + style.y.minimum + style.y.maximum).empty()) {
        throw InputError(inQuotes(name) + " has no axes to fix");
    }
}

} // namespace

std::vector<std::string> figureNames() {
    std::vector<std::string> names(allRunCharts.size());
    std::ranges::transform(allRunCharts, names.begin(), [](RunChart chart) { return nameOf(chart); });
    names.insert(names.end(), {"slots", "path", "window"});
    return names;
}

TimeSpan chartedSpan(RunChart which, const FigureSource& source, const FigureStyle& style) {
    if (which == RunChart::Histogram) {
        return source.span();
    }
    ChartAxis axis{
        .unit = ChartUnit::Time, .minimum = toAxis(source.span().from), .maximum = toAxis(source.span().to)};
    style.x.applyTo(axis, "x");
    return {Nanoseconds{std::llround(*axis.minimum)}, Nanoseconds{std::llround(*axis.maximum)}};
}

Figure runFigure(std::string_view name, const FigureSource& source, const FigureStyle& style) {
    if (const auto which = runChartNamed(name)) {
        return labelled(figureOf(limitedChart(*which, source, chartedSpan(*which, source, style), style)),
                        source, source.runs());
    }
    checkFigure(name, style);
    if (name == "slots") {
        return labelled(slotsFigure(source, source.instant()), source, source.runs());
    }
    return labelled(name == "path" ? pathFigure(source) : windowFrames(source)(1), source);
}

FigureFrames runFrames(std::string_view name, const FigureSource& source, const FigureStyle& style) {
    if (const auto which = runChartNamed(name)) {
        return chartFrames(*which, source, style);
    }
    checkFigure(name, style);
    if (name == "slots") {
        return [source](double fraction) {
            return labelled(slotsFigure(source, source.timeAt(fraction)), source, source.runs());
        };
    }
    return [source, frames = name == "path" ? pathFrames(source) : windowFrames(source)](double fraction) {
        return labelled(frames(fraction), source);
    };
}

} // namespace bouncescope
