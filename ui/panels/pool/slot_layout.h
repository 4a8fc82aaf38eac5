#pragma once

#include "ui/panels/pool/slot_grid.h"
#include "ui/panels/pool/slot_scene.h"

namespace bouncescope {

/// One pool's part of the picture. A rectangle is empty if there is no need or no room for it.
struct SlotMapPlace {
    const SlotScene* scene = nullptr;
    QString letter; ///< "A" or "B" in a comparison
    QRectF heading;
    QRectF ruler; ///< names each column's slots and areas
    SlotGrid grid;
    QRectF scrollBar;
    QRectF failure;
};

/// It points to its scenes, which must outlive it.
struct SlotLayout {
    double type = 11; ///< the size of the text
    std::vector<SlotMapPlace> maps;
    QRectF legend;
};

/// In the window the figures stand beside the panel's title, and a hint in the legend.
enum class SlotMedium { Window, Figure };

SlotLayout layOutSlots(const QRectF& rect, const SlotScene& scene, const SlotScene* baseline,
                       SlotMedium medium, SegmentWindow window = {});

} // namespace bouncescope
