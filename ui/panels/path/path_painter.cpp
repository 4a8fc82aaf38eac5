#include "ui/panels/path/path_painter.h"

#include "core/base/format.h"
#include "ui/panels/path/path_frame.h"

#include <QPainter>

namespace bouncescope {
namespace {

QString stepCost(const PathScene& scene, PathStep step) {
    constexpr std::array phases{Phase::Search, Phase::CopyIn,  Phase::Kick,
                                Phase::Host,   Phase::CopyOut, Phase::Free};
    if (scene.skips(step)) {
        return "none";
    }
    if (scene.kind == PathKind::Direct && (step == PathStep::Allocate || step == PathStep::Free)) {
        return "no slots";
    }
    const Nanoseconds time = scene.request.phases[phases.at(static_cast<std::size_t>(step))];
    return scene.hasTimes && time.count() > 0 ? toQt(formatTime(time)) : QString();
}

void paintPill(const PathFrame& frame, PathStep step) {
    const Theme& theme = frame.theme;
    const auto index = static_cast<std::size_t>(step);
    const QRectF pill = frame.layout.pills.at(index);
    const bool current = step == frame.step;
    const bool skipped = frame.scene.skips(step);
    const bool fails = frame.scene.kind == PathKind::Failed && step == PathStep::Allocate;
    Lettering name{frame.layout.type - 1, step < frame.step && !skipped ? theme.text : theme.mutedText};
    Lettering cost{frame.layout.type - 2, fails ? legible(theme.failure, theme) : theme.mutedText};
    if (current) {
        frame.canvas.box(pill, 11, theme.accent);
        name.color = cost.color = theme.onAccent;
        name.bold = true;
    } else if (skipped) {
        frame.canvas.box(pill, 11, {}, theme.border, Qt::DashLine);
    } else {
        frame.canvas.box(pill, 11, theme.well, theme.isDark ? QColor() : theme.grid);
    }
    const QString label = QString("%1 %2").arg(index + 1).arg(toQt(pathStepNames.at(index)));
    const QString figure = fails ? "fails" : stepCost(frame.scene, step);
    const QRectF inside = pill.adjusted(8, 0, -8, 0);
    if (figure.isEmpty() || widthOf(label, name) + widthOf(figure, cost) + 3 > inside.width()) {
        frame.canvas.line(inside, label, name);
    } else {
        frame.canvas.line(inside, label, name, Qt::AlignLeft);
        frame.canvas.line(inside, figure, cost, Qt::AlignRight);
    }
}

} // namespace

void paintPathStill(QPainter& painter, const PathLayout& layout, const PathScene& scene, PathStep step,
                    const Theme& theme) {
    const Canvas canvas(painter, theme);
    painter.setTransform(layout.transform, true);
    const PathFrame frame{canvas, theme, layout, scene, step, static_cast<double>(step)};
    paintGuestStill(frame);
    paintLensStill(frame);
    paintHostStill(frame);
    paintFlowStill(frame);
    for (std::size_t index = 0; index < pathStepCount; ++index) {
        paintPill(frame, static_cast<PathStep>(index));
    }
    canvas.paragraph(layout.caption, scene.captions.at(static_cast<std::size_t>(step)),
                     {layout.type >= 12 ? 13.0 : 11.0, theme.text}, Qt::AlignLeft);
}

void paintPathMotion(QPainter& painter, const PathLayout& layout, const PathScene& scene, double progress,
                     const Theme& theme) {
    const Canvas canvas(painter, theme);
    painter.setTransform(layout.transform, true);
    const PathFrame frame{canvas, theme, layout, scene, stepAtProgress(progress), progress};
    paintGuestMotion(frame);
    paintLensMotion(frame);
    paintHostMotion(frame);
    paintFlowMotion(frame);
}

void paintDataPath(QPainter& painter, const QRectF& rect, const PathScene& scene, double progress,
                   const Theme& theme) {
    const PathLayout layout = layOutPath(scene, rect);
    paintPathStill(painter, layout, scene, stepAtProgress(progress), theme);
    paintPathMotion(painter, layout, scene, progress, theme);
}

} // namespace bouncescope
