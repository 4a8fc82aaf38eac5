#include "core/base/format.h"
#include "ui/panels/path/path_frame.h"

#include <QPainter>
#include <QPen>

#include <cmath>

namespace bouncescope {
namespace {

/// Drawn in a square of 20 units around the origin.
void paintDeviceIcon(QPainter& painter, DeviceIcon icon) {
    switch (icon) {
    case DeviceIcon::Server:
        for (const double top : {-8.0, 1.0}) {
            painter.drawRoundedRect(QRectF(-9, top, 18, 7), 2, 2);
            painter.drawLine(QPointF(-5.5, top + 3.5), QPointF(-4.5, top + 3.5));
            painter.drawLine(QPointF(0, top + 3.5), QPointF(5.5, top + 3.5));
        }
        break;
    case DeviceIcon::Disk:
        painter.drawEllipse(QRectF(-8, -9, 16, 6));
        painter.drawArc(QRectF(-8, -3, 16, 6), 0, -180 * 16);
        painter.drawArc(QRectF(-8, 3, 16, 6), 0, -180 * 16);
        painter.drawLine(QPointF(-8, -6), QPointF(-8, 6));
        painter.drawLine(QPointF(8, -6), QPointF(8, 6));
        break;
    case DeviceIcon::Card:
        painter.drawRoundedRect(QRectF(-9, -7, 18, 11), 2, 2);
        painter.drawRect(QRectF(-5, -3.5, 4, 4));
        for (const double x : {-4.0, -1.0, 2.0, 5.0}) {
            painter.drawLine(QPointF(x, 4), QPointF(x, 7.5));
        }
        break;
    }
}

QString deviceStatus(const PathFrame& frame) {
    const PathScene& scene = frame.scene;
    if (!scene.reachesDevice()) {
        return scene.kind == PathKind::Idle ? "idle" : "hears nothing";
    }
    if (frame.step < PathStep::Kick) {
        return "waiting";
    }
    if (frame.step == PathStep::Kick) {
        return "notified";
    }
    if (scene.request.record.outcome == Outcome::Cancelled) {
        return "no answer yet";
    }
    const bool working = frame.step == PathStep::Host;
    if (scene.request.replyUsed > Bytes{}) {
        return (working ? "writes " : "wrote ") + toQt(formatBytes(scene.request.replyUsed));
    }
    if (scene.readByDevice > Bytes{}) {
        return (working ? "reads " : "read ") + toQt(formatBytes(scene.readByDevice));
    }
    return working ? "working" : "done";
}

void paintDeviceCard(const PathFrame& frame) {
    const QRectF card = frame.layout.device;
    const Theme& theme = frame.theme;
    const bool busy = frame.step == PathStep::Host && frame.scene.reachesDevice();
    const QColor color = frame.scene.reachesDevice() ? theme.bounced : theme.mutedText;
    frame.canvas.box(card, 4, blend(theme.well, color, busy ? 0.28 : 0.08), busy ? color : theme.border);
    const double size = std::min(card.height() - 8, 24.0);
    QPainter& painter = frame.canvas.painter;
    painter.save();
    painter.translate(card.left() + 7 + size / 2, card.center().y());
    painter.scale(size / 20, size / 20);
    painter.setPen(QPen(legible(color, theme), 1.3, Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(Qt::NoBrush);
    paintDeviceIcon(painter, frame.scene.device->words.icon);
    painter.restore();
    frame.canvas.line(card.adjusted(size + 13, 0, -3, 0), deviceStatus(frame), frame.plain(), Qt::AlignLeft);
}

void paintAccessCard(const PathFrame& frame, const QRectF& card, const QColor& color, const QString& heading,
                     const QString& detail) {
    if (color.isValid()) {
        frame.canvas.box(card, 4, blend(frame.theme.well, color, 0.14), color);
    } else {
        frame.canvas.box(card, 4, {}, frame.theme.border, Qt::DashLine);
    }
    const double line = std::min(frame.layout.type + 4, card.height() / 2 - 1);
    const double detailHeight =
        card.height() >= 3 * line + 4 && widthOf(detail, {frame.layout.type - 2, color}) > card.width() - 12
            ? 2 * line - 3
            : line;
    const QRectF first(card.left() + 6, card.center().y() - (line + detailHeight) / 2, card.width() - 12,
                       line);
    frame.canvas.line(first, heading,
                      {frame.layout.type - 1, color.isValid() ? frame.theme.text : frame.theme.mutedText});
    frame.canvas.paragraph({first.bottomLeft(), QSizeF(first.width(), detailHeight)}, detail,
                           {frame.layout.type - 2, frame.theme.mutedText});
}

void paintApertureCard(const PathFrame& frame) {
    const QRectF card = frame.layout.access;
    const Theme& theme = frame.theme;
    frame.canvas.box(card, 4,
                     blend(theme.well, frame.directFill(), frame.step == PathStep::Host ? 0.16 : 0.1),
                     theme.direct);
    for (const QRectF& aperture : frame.layout.apertures) {
        frame.square(aperture,
                     blend(theme.well, frame.directFill(), frame.step > PathStep::Host ? 0.75 : 0.36));
    }
    const double line = frame.layout.type + 4;
    frame.canvas.line({card.left() + 4, card.bottom() - line, card.width() - 8, line - 1},
                      "one per piece (inferred)", {frame.layout.type - 2, theme.mutedText});
}

void paintAccess(const PathFrame& frame) {
    const PathScene& scene = frame.scene;
    const Theme& theme = frame.theme;
    const QRectF card = frame.layout.access;
    if (!frame.layout.apertures.empty()) {
        paintApertureCard(frame);
    } else if (scene.kind == PathKind::Bounced && scene.hasApertures) {
        const QRectF half(card.topLeft(), QSizeF(card.width(), std::floor(card.height() / 2) - 2));
        paintAccessCard(frame, half, theme.bounced, "pool: one aperture", "stays open (inferred)");
        paintAccessCard(frame, half.translated(0, card.height() - half.height()), {}, "other guest pages",
                        "opened at each use");
    } else if (scene.kind == PathKind::Bounced) {
        paintAccessCard(frame, card, theme.bounced, "DMA to the pool",
                        scene.directPieces > 0 ? "and to the other buffers"
                                               : "it never sees the guest's own pages");
    } else if (scene.kind == PathKind::Direct) {
        paintAccessCard(frame, card, theme.direct, "plain DMA", "straight to guest memory");
    } else if (scene.kind == PathKind::Failed || scene.kind == PathKind::Refused) {
        paintAccessCard(frame, card, {}, "no DMA", "the request is never sent");
    } else {
        paintAccessCard(frame, card, {}, "DMA", "to the pool, or to the guest's own pages");
    }
}

} // namespace

void paintHostStill(const PathFrame& frame) {

    const bool lit = !frame.layout.apertures.empty();
    frame.place(frame.layout.host, toQt(frame.scene.device->words.title),
                lit ? frame.theme.direct : frame.theme.border);
    paintDeviceCard(frame);
    paintAccess(frame);
}

void paintHostMotion(const PathFrame& frame) {
    const std::vector<QRectF>& apertures = frame.layout.apertures;
    if (apertures.empty()) {
        return;
    }
    const std::size_t paidFor = std::min<std::size_t>(frame.scene.request.apertures, apertures.size());
    const std::size_t cached = apertures.size() - paidFor;
    const double opened = aperturesOpen.doneAt(frame.through(PathStep::Host)) * static_cast<double>(paidFor);
    for (std::size_t index = 0; index < apertures.size(); ++index) {
        if (index < cached) {
            frame.square(apertures[index], frame.theme.bounced);
        } else if (frame.step == PathStep::Host) {
            frame.square(apertures[index], frame.directFill(),
                         std::min(1.0, opened - static_cast<double>(index - cached)));
        }
    }
    QString words = toQt(formatCountOf(paidFor, "aperture"));
    if (frame.step == PathStep::Host && paidFor > 0) {
        words = QString("opens %1 of %2").arg(std::ceil(opened)).arg(paidFor);
    } else if (cached > 0) {
        words = QString("%1 new, %2 cached").arg(paidFor).arg(cached);
    }
    const QRectF card = frame.layout.access;
    frame.canvas.line({card.left() + 4, card.top() + 1, card.width() - 8, frame.layout.type + 5}, words,
                      {frame.layout.type - 1, legible(frame.theme.direct, frame.theme), true});
}

} // namespace bouncescope
