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
    frame.canvas.line(place.label.adjusted(0, 0, -widthOf(size, figure) - 3, 0), buffer.name, words,
                      Qt::AlignLeft);
    frame.canvas.line(place.label, size, figure, Qt::AlignRight);
    for (const QRectF& piece : place.pieces) {
        frame.square(piece, blend(frame.theme.well, color, 0.4));
    }
}

/// How many of a buffer's pieces are lit: those that the present step has dealt with.
double piecesHandled(const PathFrame& frame, const PathBuffer& buffer) {
    if (buffer.direct) {
        return frame.step == PathStep::Host && frame.scene.reachesDevice()
                   ? aperturesOpen.doneAt(frame.through(PathStep::Host))
                   : 0;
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
            words = toQt(nameOf(frame.scene.request.record.kind)) + " is refused with -EIO";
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
        const PathStep arrival = buffer.direct ? PathStep::Host : PathStep::CopyOut;
        Bytes unwritten = frame.step >= arrival ? buffer.written : Bytes{};
        for (std::size_t at = 0; at < squares.size(); ++at) {
            const Mapping& piece = buffer.pieces[at];
            const bool lit = static_cast<double>(at) < handled;
            const Bytes written = std::min(unwritten, piece.size);
            unwritten -= written;
            if (piece.route == Route::Failed) {
                frame.canvas.failureSign(squares[at].center(), std::max(4.0, squares[at].width() / 2));
                continue;
            }
            if (lit) {
                frame.square(squares[at], frame.colorOf(buffer));
            }
            if (written > Bytes{} && (lit || frame.step > arrival)) {
                frame.square(squares[at], frame.theme.bounced,
                             static_cast<double>(written.count()) / static_cast<double>(piece.size.count()));
            }
        }
    }
}

} // namespace bouncescope
