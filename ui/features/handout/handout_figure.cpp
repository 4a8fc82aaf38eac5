#include "ui/features/handout/handout_figure.h"

#include "ui/features/export/run_figures.h"

namespace bouncescope {

Figure drawnFigure(const HandoutFigure& wanted) {
    const ResolvedScene& scene = wanted.scene;
    const bool isChart = runChartNamed(wanted.name).has_value();
    FigureSource source{.run = scene.run, .baseline = wanted.name == "path" ? nullptr : scene.against};
    if (wanted.name == "path") {
        source.request = scene.request;
        source.phase = scene.request ? lessonPhases.at(scene.phase) : "";
    } else if (!isChart && scene.time < scene.run->end) {
        // At the end the pool is empty, and a page cannot play; the default is its most telling moment.
        source.playhead = scene.time;
    }
    Figure figure = runFigure(wanted.name, source);
    figure.title.erase(0, scene.run->title.size() + figureTitleSeparator.size());
    // The step's text describes the run, but not which is A and which is B.
    if (!source.baseline) {
        figure.caption.erase(0, figure.caption.rfind('\n') + 1);
    }
    figure.scenario.reset();
    figure.ownSize = {820, (wanted.name == "path" ? 385 : 320) + (source.baseline ? 45 : 0)};
    return figure;
}

} // namespace bouncescope
