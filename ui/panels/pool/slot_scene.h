#pragma once

#include "core/run/result/run.h"

#include <QString>

namespace bouncescope {

/// All that the map of one pool at one instant needs, as a value.
struct SlotScene {
    SlotCount poolSlots = 0;
    SlotCount usedSlots = 0;
    SlotCount segment = segmentSlots;
    std::vector<AreaState> areas;
    std::vector<PoolTotals> pools; ///< that the map shows, in its order
    /// By pool, where some devices have one apart from the default one; else empty.
    std::vector<QString> poolLabels;
    std::vector<std::string> deviceNames;
    std::vector<OwnedRun> held;
    std::vector<OwnedRun> trail;
    std::optional<RequestId> selected; ///< its slots are outlined

    QString size;    ///< "32,768 slots of 2 KiB"
    QString figures; ///< "79 in use · peak 130 · largest free run 128"
    QString failure; ///< the last one; empty if there was none
    /// Why there is nothing to see; empty if there is. The map goes dark.
    QString darkHeadline;
    QString darkReason;

    /// Its place in `pools`, which must not be empty.
    [[nodiscard]] std::size_t poolOf(SlotIndex slot) const;
    [[nodiscard]] bool dark() const { return !darkHeadline.isEmpty(); }
    /// The size and the figures, in one line.
    [[nodiscard]] QString summary() const;
    bool operator==(const SlotScene&) const = default;
};

SlotScene slotSceneOf(const Run& run, const Instant& instant);

/// Who holds a slot, or else who last did.
struct SlotOwner {
    OwnedRun run;
    bool holds = false;
};

/// The owner nearest to `slot` within `reach` slots, since on a large map a pixel covers many.
std::optional<SlotOwner> ownerNear(const SlotScene& scene, SlotIndex slot, SlotCount reach = 0);
/// A few lines of plain text on a slot and its owner.
QString describeSlot(const SlotScene& scene, SlotIndex slot, const std::optional<SlotOwner>& owner);

} // namespace bouncescope
