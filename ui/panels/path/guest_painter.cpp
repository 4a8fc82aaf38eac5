#include "core/base/format.h"
#include "ui/panels/path/path_frame.h"

namespace bouncescope {
namespace {

void paintBufferBox(const PathFrame& frame, const PathBuffer& buffer, const BufferPlace& place) {
    const QColor color = frame.colorOf(buffer);
    frame.canvas.box(place.box, 4, blend(frame.theme.well, color, 0.17), color);
    const QString size = toQt(formatBytes(buffer.size));
    const Lettering words{std::min(frame.layout.type, place.label.height() - 2), frame.theme.text};
    const Lettering figure{words.pixels - 1, frame.theme.text};
    const QRectF room = place.label.adjusted(0, 0, -widthOf(size, figure) - 3, 0);
    const QString counted = QString("%1 ×%2").arg(buffer.name).arg(buffer.pieces.size());
    const bool counts = buffer.pieces.size() > 1 && widthOf(counted, words) * 0.9 <= room.width();
    frame.canvas.line(room, counts ? counted : buffer.name, words, Qt::AlignLeft);
    frame.canvas.line(place.label, size, figure, Qt::AlignRight);
    for (const QRectF& piece : place.pieces) {
        frame.square(piece, blend(frame.theme.well, color, 0.4));
    }
}

/// How many of a buffer's pieces are lit: those that the present step has dealt with.
double piecesHandled(const PathFrame& frame, const PathBuffer& buffer) {
    if (buffer.direct) {
        // Lit for as long as the device has their addresses.
        return buffer.turn.doneAt(frame.through(PathStep::Allocate)) -
               buffer.turn.doneAt(frame.through(PathStep::Free));
    }
    if (frame.step == PathStep::CopyIn) {
        return buffer.turn.doneAt(frame.through(PathStep::CopyIn));
    }
    return buffer.copiedOut > Bytes{} ? copyBack.doneAt(frame.through(PathStep::CopyOut)) : 0;
}

} // namespace

void paintGuestStill(const PathFrame& frame) {
    const PathLayout& layout = frame.layout;
    frame.place(layout.guest, "Guest memory", frame.theme.border);
    for (std::size_t index = 0; index < layout.buffers.size(); ++index) {
        paintBufferBox(frame, frame.scene.buffers[index], layout.buffers[index]);
    }
    if (layout.buffers.empty()) {
        const QRectF room = layout.guest.adjusted(10, layout.titleHeight, -10, -10);
        QString words =
            frame.scene.kind == PathKind::Idle ? "The caller's buffers" : "Its buffers were not recorded";
        if (frame.scene.kind == PathKind::Refused) {
            words = toQt(nameOf(frame.scene.request.record.kind)) + " is refused\nwith -EIO";
        }
        frame.canvas.box(room, 4, {}, frame.theme.border, Qt::DashLine);
        frame.canvas.paragraph(room.adjusted(6, 2, -6, -2), words, frame.plain());
    }
}

void paintGuestMotion(const PathFrame& frame) {
    for (std::size_t index = 0; index < frame.layout.buffers.size(); ++index) {
        const PathBuffer& buffer = frame.scene.buffers[index];
        const std::vector<QRectF>& squares = frame.layout.buffers[index].pieces;
        const double handled = piecesHandled(frame, buffer) * static_cast<double>(squares.size());
        Bytes unwritten = buffer.direct || frame.step >= PathStep::CopyOut ? buffer.written : Bytes{};
        for (std::size_t at = 0; at < squares.size(); ++at) {
            const Mapping& piece = buffer.pieces[at];
            const double lit = std::clamp(handled - static_cast<double>(at), 0.0, 1.0);
            const Bytes written = std::min(unwritten, piece.size);
            unwritten -= written;
            if (piece.route == Route::Failed) {
                frame.canvas.failureSign(squares[at].center(),
                                         std::clamp(squares[at].width() / 2, 4.0, 11.0));
                continue;
            }
            frame.square(squares[at], frame.colorOf(buffer), lit);
            if (written > Bytes{}) {
                const double arrived = buffer.direct ? deviceWrites.doneAt(frame.through(PathStep::Host)) *
                                                               static_cast<double>(squares.size()) -
                                                           static_cast<double>(at)
                                                     : lit;
                frame.square(squares[at], frame.theme.bounced,
                             std::min(arrived, static_cast<double>(written.count()) /
                                                   static_cast<double>(piece.size.count())));
            }
        }
    }
}

} // namespace bouncescope
