#include "ui/panels/pool/slot_layout.h"

#include <algorithm>
#include <cmath>

namespace bouncescope {
namespace {

QRectF takeTop(QRectF& room, double height) {
    const QRectF taken(room.topLeft(), QSizeF(room.width(), std::round(height)));
    room.setTop(taken.bottom());
    return taken;
}

QRectF takeBottom(QRectF& room, double height) {
    room.setBottom(room.bottom() - std::round(height));
    return {room.bottomLeft(), QSizeF(room.width(), std::round(height))};
}

} // namespace

SlotLayout layOutSlots(const QRectF& rect, const SlotScene& scene, const SlotScene* baseline,
                       SlotMedium medium, SegmentWindow window) {
    SlotLayout layout;
    const double enlarged = std::min(rect.width() / 70, rect.height() / 20);
    layout.type = std::floor(std::max(enlarged, std::clamp(rect.width() / 44, 8.0, 11.0)));
    const double type = layout.type;
    QRectF room = rect.toRect();
    layout.legend = takeBottom(room, type * 1.9);

    std::vector<const SlotScene*> scenes{&scene};
    if (baseline != nullptr) {
        scenes.insert(scenes.begin(), baseline);
    }
    const bool anyFailure =
        std::ranges::any_of(scenes, [](const SlotScene* one) { return !one->failure.isEmpty(); });
    const double width = baseline != nullptr ? std::floor((room.width() - type * 1.5) / 2) : room.width();
    for (const SlotScene* one : scenes) {
        QRectF part(layout.maps.empty() ? room.left() : room.right() - width, room.top(), width,
                    room.height());
        SlotMapPlace& place = layout.maps.emplace_back();
        place.scene = one;
        if (baseline != nullptr) {
            place.letter = layout.maps.size() == 1 ? "A" : "B";
        }
        if (baseline != nullptr || medium == SlotMedium::Figure) {
            place.heading = takeTop(part, type * 1.8);
        }
        if (anyFailure) {
            place.failure = takeBottom(part, type * (width < type * 66 ? 3.3 : 2.1)).adjusted(0, 4, 0, 0);
        }
        if (part.height() >= type * 9) {
            place.ruler = takeTop(part, type * 1.3);
        }
        if (window.within(one->poolSlots, one->segment) !=
            SegmentWindow{}.within(one->poolSlots, one->segment)) {
            place.scrollBar = takeBottom(part, 6).adjusted(0, 3, 0, 0);
        }
        place.grid = SlotGrid(part, one->poolSlots, window, one->segment);
    }
    return layout;
}

} // namespace bouncescope
