#include "core/base/format.h"
#include "ui/panels/path/cell_grid.h"
#include "ui/panels/path/path_frame.h"

#include <QPainter>
#include <QPen>

namespace bouncescope {
namespace {

void paintUnusedPool(const PathFrame& frame) {
    const QRectF pool = frame.layout.pool;
    const PathScene& scene = frame.scene;
    if (scene.poolSlots == 0 && scene.knowsPool) {
        const bool missed = scene.cause() == FailureCause::NoPool;
        frame.canvas.box(pool, 7, {}, missed ? frame.theme.failure : frame.theme.border, Qt::DashLine);
        frame.canvas.paragraph(pool.adjusted(8, 2, -8, -2),
                               missed ? "No bounce pool to fall back on" : "This kernel has no bounce pool",
                               {frame.layout.type, frame.theme.mutedText});
        return;
    }
    const QString size =
        scene.poolSlots > 0 ? toQt(formatBytes(slotSize * scene.poolSlots)) + ", " : QString();
    frame.place(pool,
                "Bounce pool: " + size + (scene.kind == PathKind::Refused ? "never reached" : "not used"),
                frame.theme.grid);
    const QRectF room = pool.adjusted(10, frame.layout.titleHeight, -8, -5);
    constexpr double pitch = 14;
    const auto columns = static_cast<int>(room.width() / pitch);
    for (int row = 0; row < static_cast<int>(room.height() / pitch); ++row) {
        for (int column = 0; column < columns; ++column) {
            const QPointF corner(qRound(room.center().x() - columns * pitch / 2) + column * pitch,
                                 room.top() + row * pitch);
            frame.square(squareAt(corner, pitch), blend(frame.theme.well, frame.theme.freeSlot, 0.5));
        }
    }
}

void paintGauge(const PathFrame& frame, const QRectF& row, const QString& label, SlotCount count,
                SlotCount most, const QColor& color) {
    const Lettering small{frame.layout.type - 2, frame.theme.text};
    frame.canvas.line({row.left(), row.top(), 84, row.height()}, label, small, Qt::AlignLeft);
    const double length = std::max(1.5, (row.width() - 122) * count / std::max(most, 1U));
    frame.canvas.box({row.left() + 86, row.center().y() - 3, length, 6}, 2, color);
    frame.canvas.line({row.left() + 90 + length, row.top(), 36, row.height()}, toQt(formatCount(count)),
                      small, Qt::AlignLeft);
}

/// What was asked for against what there was, which is what tells the three causes apart.
void paintShortfall(const PathFrame& frame, const QRectF& room, const MappingFailure& failure) {
    QString label = "longest free run";
    SlotCount available = failure.largestFreeRun;
    if (failure.cause == FailureCause::Oversized) {
        label = "one segment";
        available = failure.segment;
    } else if (failure.cause == FailureCause::AddressOverflow) {
        frame.canvas.paragraph(room, "The slots lie above the highest address that the device can use.",
                               {frame.layout.type - 2, frame.theme.text}, Qt::AlignLeft);
        return;
    }
    const SlotCount most = std::max(available, failure.neededSlots);
    const QRectF row(room.topLeft(), QSizeF(room.width(), room.height() / 2));
    paintGauge(frame, row, "slots needed", failure.neededSlots, most, frame.theme.failure);
    paintGauge(frame, row.translated(0, row.height()), label, available, most, frame.theme.mutedText);
}

void paintNotice(const PathFrame& frame) {
    const QRectF notice = frame.layout.notice;
    const RequestDetail& request = frame.scene.request;
    const Theme& theme = frame.theme;
    frame.canvas.box(notice, 4, blend(theme.well, theme.failure, 0.14), theme.failure);
    frame.canvas.failureSign(notice.topLeft() + QPointF(11, 9.5), 5.5);
    QString words = frame.scene.cause() == FailureCause::None ? "failed" : toQt(labelOf(frame.scene.cause()));
    words[0] = words[0].toUpper();
    if (request.retries > 0) {
        words += request.retries == 1 ? ", retried once"
                                      : ", retried " + toQt(formatCount(request.retries)) + " times";
    } else if (request.failure && request.failure->poolSlots > 0 &&
               request.failure->cause <= FailureCause::Oversized) {
        words += QString(", pool %1% full")
                     .arg(std::uint64_t{request.failure->usedSlots} * 100 / request.failure->poolSlots);
    }
    frame.canvas.line({notice.left() + 21, notice.top(), notice.width() - 25, 19}, words,
                      {frame.layout.type - 1, legible(theme.failure, theme), true}, Qt::AlignLeft);
    if (notice.height() > 30 && request.failure) {
        paintShortfall(frame, notice.adjusted(7, 19, -5, -3), *request.failure);
    }
}

void paintRowMarks(const PathFrame& frame) {
    for (const LensRow& row : frame.layout.lens.rows) {
        if (!row.label.isEmpty()) {
            const bool oneOff = frame.scene.oneOffPieces > 0 && row.first >= frame.scene.poolSlots;
            frame.canvas.line(row.label, oneOff ? "one-off" : toQt(formatCount(row.first)),
                              {9, oneOff ? frame.theme.accent : frame.theme.mutedText}, Qt::AlignLeft);
        }
        if (row.followsGap) {
            frame.canvas.painter.setPen(QPen(frame.theme.mutedText, 1, Qt::DotLine));
            frame.canvas.painter.drawLine(row.cells.topLeft() - QPointF(0, 2.5),
                                          row.cells.topRight() - QPointF(2, 2.5));
        }
    }
}

/// Another request's slot is a small dot in a dim square, to differ from ours by shape too.
void paintOthersSlot(const PathFrame& frame, const QRectF& rect, const QColor& color) {
    const double inset = rect.width() * 0.28;
    frame.square(rect, blend(frame.theme.freeSlot, color, 0.16));
    frame.canvas.box(rect.adjusted(inset, inset, -inset, -inset), 9, blend(frame.theme.freeSlot, color, 0.7));
}

void paintLensKey(const PathFrame& frame) {
    const Lettering words{9, frame.theme.mutedText};
    QRectF room = frame.layout.key;
    const auto entry = [&](const QString& text) {
        const QRectF swatch(room.left(), room.center().y() - 4, 8, 8);
        frame.canvas.line(room.adjusted(11, 0, 0, 0), text, words, Qt::AlignLeft);
        room.setLeft(room.left() + widthOf(text, words) + 20);
        return swatch;
    };
    frame.square(entry("2 KiB slot"), frame.theme.freeSlot);
    if (frame.scene.request.replyUsed > Bytes{}) {
        frame.square(entry("device wrote"), frame.theme.bounced);
    }
    if (std::ranges::any_of(frame.layout.lens.cells,
                            [](const LensCell& cell) { return cell.other.has_value(); })) {
        paintOthersSlot(frame, entry("other requests"), frame.theme.fromDevice);
    }
}

void paintBackCell(const PathFrame& frame, const LensCell& cell) {
    if (!cell.other) {
        frame.square(cell.rect, frame.theme.freeSlot);
        return;
    }
    const OwnedRun& holder = frame.scene.others[*cell.other];
    paintOthersSlot(frame, cell.rect, frame.theme.colorOf(holder.direction, holder.role));
}

void paintOwnCell(const PathFrame& frame, const LensCell& cell) {
    const PathBuffer& buffer = frame.scene.buffers[*cell.buffer];
    const auto done = [&](PathStep step) {
        return cell.turn.doneAt(buffer.turn.doneAt(frame.through(step)));
    };
    const QColor color = frame.colorOf(buffer);
    if (done(PathStep::Allocate) <= 0) {
        return;
    }
    // The table is mapped last, and unmapped first.
    if (buffer.role == BufferRole::Descriptors ? frame.through(PathStep::Free) > 0.02
                                               : done(PathStep::Free) > 0.5) {
        frame.square(cell.rect, blend(frame.theme.freeSlot, color, 0.13));
        return;
    }
    const double filled = cell.filled * done(PathStep::CopyIn);
    const bool copiedBack = buffer.copiedOut > Bytes{} &&
                            cell.turn.doneAt(copyBack.doneAt(frame.through(PathStep::CopyOut))) > 0.5;
    if (filled < 1) {
        frame.square(cell.rect, blend(frame.theme.freeSlot, color, 0.38));
    }
    frame.square(cell.rect, copiedBack ? blend(frame.theme.freeSlot, color, 0.62) : color, filled);
    frame.square(cell.rect, frame.theme.bounced,
                 cell.written * cell.turn.doneAt(deviceWrites.doneAt(frame.through(PathStep::Host))));
}

bool lensRests(const PathFrame& frame) {
    return frame.step == PathStep::Kick || frame.scene.skips(frame.step);
}

void paintOwnCells(const PathFrame& frame) {
    for (const LensCell& cell : frame.layout.lens.cells) {
        if (cell.buffer) {
            paintOwnCell(frame, cell);
        }
    }
}

} // namespace

void paintLensStill(const PathFrame& frame) {
    const PathLayout& layout = frame.layout;
    if (layout.poolIdle) {
        paintUnusedPool(frame);
        return;
    }
    const bool magnified = !layout.lens.cells.empty();
    QString title =
        frame.scene.request.reason() == BounceReason::Restricted ? "Restricted pool" : "Bounce pool";
    title += magnified ? ", magnified" : "";
    if (frame.scene.oneOffPieces > 0) {
        title = "Bounce pool, and " + toQt(formatCountOf(frame.scene.oneOffPieces, "one-off pool"));
    }
    frame.place(layout.pool, title, frame.theme.border);
    for (const LensCell& cell : layout.lens.cells) {
        paintBackCell(frame, cell);
    }
    paintRowMarks(frame);
    if (!layout.key.isEmpty()) {
        paintLensKey(frame);
    }
    if (lensRests(frame)) {
        paintOwnCells(frame);
    }
    if (!layout.notice.isEmpty()) {
        paintNotice(frame);
    } else if (!magnified && (!frame.scene.knowsPool || frame.scene.kind == PathKind::Unseen)) {
        frame.canvas.paragraph(layout.pool.adjusted(16, layout.titleHeight, -16, -10),
                               "The trace does not say which slots this request took, if any.",
                               frame.muted());
    }
}

void paintLensMotion(const PathFrame& frame) {
    if (!lensRests(frame)) {
        paintOwnCells(frame);
    }
}

} // namespace bouncescope
