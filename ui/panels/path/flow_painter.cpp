#include "core/base/format.h"
#include "ui/panels/path/path_frame.h"

#include <QPainter>
#include <QPainterPath>
#include <QPen>

#include <cmath>

namespace bouncescope {
namespace {

QPainterPath outlineOf(const Ribbon& ribbon) {
    // Control points at the thirds make the curve that Ribbon::pointAt follows.
    const QPointF third((ribbon.to.left() - ribbon.from.left()) / 3, 0);
    QPainterPath path(ribbon.from.topLeft());
    path.cubicTo(ribbon.from.topLeft() + third, ribbon.to.topLeft() - third, ribbon.to.topLeft());
    path.lineTo(ribbon.end, ribbon.to.top());
    path.lineTo(ribbon.end, ribbon.to.bottom());
    path.lineTo(ribbon.to.bottomLeft());
    path.cubicTo(ribbon.to.bottomLeft() - third, ribbon.from.bottomLeft() + third, ribbon.from.bottomLeft());
    path.closeSubpath();
    return path;
}

void paintThread(const PathFrame& frame, const Ribbon& ribbon, double across, const QPen& pen) {
    const QPointF from = ribbon.pointAt(0, across);
    const QPointF end = ribbon.pointAt(1, across);
    const QPointF to(ribbon.to.left(), end.y());
    const QPointF third((to.x() - from.x()) / 3, 0);
    QPainterPath path(from);
    path.cubicTo(from + third, to - third, to);
    path.lineTo(end);
    frame.canvas.painter.strokePath(path, pen);
}

/// A direct buffer is reached piece by piece, so its band is a bundle of threads.
void paintBundle(const PathFrame& frame, const PathBuffer& buffer, const Ribbon& ribbon) {
    const double count =
        std::min(static_cast<double>(buffer.pieces.size()), std::floor(ribbon.to.height() / 4));
    for (int thread = 0; thread < std::max(count, 1.0); ++thread) {
        paintThread(frame, ribbon, (thread + 0.5) / std::max(count, 1.0),
                    QPen(withAlpha(frame.theme.direct, 0.35), 1));
    }
}

/// The piece whose aperture the host is opening now.
void paintOpeningThread(const PathFrame& frame) {
    const double opened = aperturesOpen.doneAt(frame.through(PathStep::Host));
    double piece = std::floor(opened * static_cast<double>(frame.scene.directPieces));
    for (std::size_t index = 0; index < frame.scene.buffers.size(); ++index) {
        const PathBuffer& buffer = frame.scene.buffers[index];
        const double count = buffer.direct ? static_cast<double>(buffer.pieces.size()) : 0;
        if (piece >= 0 && piece < count) {
            paintThread(frame, frame.layout.buffers[index].ribbon, (piece + 0.5) / count,
                        QPen(frame.theme.direct, 2, Qt::SolidLine, Qt::FlatCap));
        }
        piece -= count;
    }
}

bool carriesNow(const PathFrame& frame, const PathBuffer& buffer) {
    if (buffer.direct) {
        return frame.step == PathStep::Host && frame.scene.reachesDevice();
    }
    return (frame.step == PathStep::CopyIn && buffer.pieces.front().bounced() &&
            !frame.scene.skips(frame.step)) ||
           (frame.step == PathStep::CopyOut && buffer.copiedOut > Bytes{});
}

void paintParcel(const PathFrame& frame, QPointF centre, double side, const QColor& color) {
    frame.canvas.box({centre - QPointF(side, side) / 2, QSizeF(side, side)}, 2, color);
}

/// Parcels that set off one after another, so that all have arrived when `done` reaches 1.
void paintStream(const PathFrame& frame, const Ribbon& ribbon, Bytes size, double done, bool outward,
                 const QColor& color) {
    const std::uint64_t count = std::min<std::uint64_t>(slotsFor(size), 28);
    const double flight =
        std::max(0.3, 1 / std::sqrt(static_cast<double>(std::max<std::uint64_t>(count, 1))));
    for (std::uint64_t index = 0; index < count; ++index) {
        const auto number = static_cast<double>(index);
        const double start = count > 1 ? (1 - flight) * number / static_cast<double>(count - 1) : 0;
        const double along = (done - start) / flight;
        if (along > 0 && along < 1) {
            // Steps of the golden ratio spread evenly without looking regular.
            const double across = 0.15 + 0.7 * std::fmod(0.5 + number * 0.618, 1.0);
            paintParcel(frame, ribbon.pointAt(outward ? along : 1 - along, across), size < slotSize ? 7 : 9,
                        color);
        }
    }
}

Ribbon linkRibbon(const PathLayout& layout, double offset) {
    const double y = layout.link.center().y() + offset;
    return {{layout.link.left() + 4, y, 0, 0}, {layout.link.right() - 4, y, 0, 0}, layout.link.right() - 4};
}

void paintLink(const PathFrame& frame) {
    const QRectF link = frame.layout.link;
    const bool busy = frame.step == PathStep::Host && frame.scene.reachesDevice();
    const QColor color = busy ? frame.theme.text : blend(frame.theme.panel, frame.theme.mutedText, 0.6);
    const Lettering words{frame.layout.type - 1, busy ? frame.theme.text : frame.theme.mutedText};
    const Qt::PenStyle style = busy ? Qt::SolidLine : Qt::DashLine;
    const Ribbon reads = linkRibbon(frame.layout, -9);
    const Ribbon writes = linkRibbon(frame.layout, 9);
    frame.canvas.arrow(reads.from.topLeft(), reads.to.topLeft(), color, style);
    frame.canvas.arrow(writes.to.topLeft(), writes.from.topLeft(), color, style);
    frame.canvas.line({link.left(), link.center().y() - 31, link.width(), 16}, "reads", words);
    frame.canvas.line({link.left(), link.center().y() + 15, link.width(), 16}, "writes", words);
    if (frame.scene.kind == PathKind::Failed) {
        frame.canvas.failureSign(link.center(), 8);
    }
}

void paintLane(const PathFrame& frame) {
    const QRectF lane = frame.layout.lane;
    const Theme& theme = frame.theme;
    Lettering words{frame.layout.type, legible(theme.direct, theme), true};
    QString title = "Direct: nothing is copied";
    if (frame.scene.kind == PathKind::Failed && frame.layout.poolIdle) {
        words.color = legible(theme.failure, theme);
        title = frame.scene.cause() == FailureCause::PrivateMemory ? "Private: the host cannot read it"
                                                                   : "Beyond the device's reach";
        frame.canvas.failureSign(frame.layout.buffers.back().ribbon.pointAt(1, 0.5), 11);
    } else if (!frame.layout.poolIdle) {
        title = frame.scene.request.reason() > BounceReason::Encrypted ? "The rest goes direct"
                                                                       : "Direct, where in reach";
    }
    frame.canvas.line({lane.left(), lane.top(), lane.width(), frame.layout.titleHeight - 2}, title, words);
}

/// The gap between the guest and the pool says what the CPU is doing.
void paintCopyLabel(const PathFrame& frame) {
    const PathLayout& layout = frame.layout;
    const QRectF gap(layout.guest.topRight(),
                     QPointF(layout.pool.left(), layout.guest.top() + layout.titleHeight));
    if (frame.scene.kind == PathKind::Refused) {
        const QPointF middle(gap.center().x(), layout.guest.center().y());
        frame.canvas.arrow({gap.left() + 3, middle.y()}, middle - QPointF(12, 0), frame.theme.failure);
        frame.canvas.failureSign(middle, 10);
        frame.canvas.line({gap.left() + 1, middle.y() + 13, gap.width() - 2, 16}, "no mount",
                          {layout.type - 1, legible(frame.theme.failure, frame.theme)});
    } else if (frame.scene.bouncedPieces > 0) {
        const bool copying = (frame.step == PathStep::CopyIn || frame.step == PathStep::CopyOut) &&
                             !frame.scene.skips(frame.step);
        const bool undoing = frame.scene.kind == PathKind::Failed && frame.step >= PathStep::CopyOut;
        frame.canvas.line(gap.adjusted(2, 1, -2, 0), undoing ? "rollback" : "CPU copies",
                          {layout.type - 1, copying || undoing ? frame.theme.text : frame.theme.mutedText});
    }
}

void paintKick(const PathFrame& frame) {
    const PathLayout& layout = frame.layout;
    const double along = Share{0.02, 0.75}.doneAt(frame.through(PathStep::Kick));
    const double from = layout.guest.right() + 24;
    const double x = from + (layout.host.left() - 24 - from) * along * along * (3 - 2 * along);
    const QRectF token(x - 22, layout.device.center().y() - 9, 44, 18);
    frame.canvas.box(token, 9, frame.theme.accent);
    frame.canvas.line(token, "kick", {layout.type - 1, frame.theme.onAccent, true});
    if (const double ring = Share{0.7, 1}.doneAt(frame.through(PathStep::Kick)); ring > 0) {
        const double reach = 6 * ring;
        frame.canvas.box(layout.device.adjusted(-reach, -reach, reach, reach), 4 + reach, {},
                         withAlpha(frame.theme.accent, 1 - ring * 0.7));
    }
}

void paintBufferStream(const PathFrame& frame, const PathBuffer& buffer, const Ribbon& ribbon) {
    const double through = frame.through(frame.step);
    const QColor color = frame.colorOf(buffer);
    if (frame.step == PathStep::CopyIn) {
        paintStream(frame, ribbon, buffer.size, buffer.turn.doneAt(through), true, color);
    } else if (frame.step == PathStep::CopyOut) {
        paintStream(frame, ribbon, buffer.copiedOut, copyBack.doneAt(through), false, color);
        paintStream(frame, ribbon, buffer.written, copyBack.doneAt(through), false, frame.theme.bounced);
    } else if (buffer.direction == Direction::ToDevice) {
        paintStream(frame, ribbon, buffer.size, deviceReads.doneAt(through), true, color);
    } else {
        paintStream(frame, ribbon, buffer.written, deviceWrites.doneAt(through), false, frame.theme.bounced);
    }
}

} // namespace

void paintFlowStill(const PathFrame& frame) {
    for (std::size_t index = 0; index < frame.scene.buffers.size(); ++index) {
        const PathBuffer& buffer = frame.scene.buffers[index];
        const Ribbon& ribbon = frame.layout.buffers[index].ribbon;
        QColor color = buffer.direct ? frame.directFill() : frame.colorOf(buffer);
        double strength = carriesNow(frame, buffer) ? 0.3 : 0.14;
        if (buffer.pieces.front().route == Route::Failed) {
            color = frame.theme.failure;
            strength = 0.4;
        } else if (buffer.direct) {
            paintBundle(frame, buffer, ribbon);
            strength *= 0.7;
        }
        frame.canvas.painter.fillPath(outlineOf(ribbon),
                                      withAlpha(color, frame.theme.isDark ? strength : strength + 0.08));
    }
    if (!frame.layout.lane.isEmpty()) {
        paintLane(frame);
    }
    if (!frame.layout.poolIdle) {
        paintLink(frame);
    }
    paintCopyLabel(frame);
}

void paintFlowMotion(const PathFrame& frame) {
    const PathScene& scene = frame.scene;
    if (frame.step == PathStep::Host && scene.request.apertures > 0) {
        paintOpeningThread(frame);
    }
    for (std::size_t index = 0; index < scene.buffers.size(); ++index) {
        if (carriesNow(frame, scene.buffers[index])) {
            paintBufferStream(frame, scene.buffers[index], frame.layout.buffers[index].ribbon);
        }
    }
    if (frame.step == PathStep::Kick && scene.reachesDevice()) {
        paintKick(frame);
    }
    if (frame.step == PathStep::Host && scene.kind == PathKind::Bounced) {
        const double through = frame.through(PathStep::Host);
        paintStream(frame, linkRibbon(frame.layout, -9), std::min(scene.readByDevice, 16_KiB),
                    deviceReads.doneAt(through), true, frame.theme.toDevice);
        paintStream(frame, linkRibbon(frame.layout, 9), std::min(scene.request.replyUsed, 16_KiB),
                    deviceWrites.doneAt(through), false, frame.theme.bounced);
    }
}

} // namespace bouncescope
