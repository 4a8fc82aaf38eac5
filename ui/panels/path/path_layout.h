#pragma once

#include "ui/panels/path/slot_lens.h"

#include <QRectF>
#include <QTransform>

namespace bouncescope {

/// A band that bends from one upright edge to another, and may then run straight on.
struct Ribbon {
    QRectF from; ///< edges have no width
    QRectF to;
    double end = 0; ///< its last x

    /// Both from 0 to 1.
    [[nodiscard]] QPointF pointAt(double along, double across) const;
};

struct BufferPlace {
    QRectF box;
    QRectF label;
    std::vector<QRectF> pieces; ///< empty if there is no room for them
    Ribbon ribbon;
};

/// Where everything goes. Lengths are in the units of `transform`, which scales a large picture up.
struct PathLayout {
    QTransform transform;
    double type = 12; ///< the size of ordinary text
    double titleHeight = 0;

    QRectF stage;
    QRectF guest;
    std::vector<BufferPlace> buffers;

    QRectF lane; ///< where direct buffers pass the pool; empty if none does
    QRectF pool;
    bool poolIdle = false;
    SlotLens lens;
    QRectF key;    ///< explains the marks in the lens; empty if there is no room
    QRectF notice; ///< of a failure or retries; empty if there was none
    QRectF link;   ///< between the pool and the host

    QRectF host;
    QRectF device;
    QRectF access; ///< how the host reaches memory
    std::vector<QRectF> apertures;

    std::array<QRectF, pathStepCount> pills;
    QRectF caption;
};

PathLayout layOutPath(const PathScene& scene, const QRectF& rect);

} // namespace bouncescope
