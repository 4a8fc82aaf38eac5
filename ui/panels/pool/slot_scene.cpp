#include "ui/panels/pool/slot_scene.h"

#include "core/base/format.h"
#include "ui/kit/theme/theme.h"

#include <algorithm>

namespace bouncescope {
namespace {

QString countText(std::uint64_t count) {
    return toQt(formatCount(count));
}

void explainDarkness(SlotScene& scene, const Run& run, const Instant& instant) {
    const Epoch* epoch = run.epochAt(instant.time);
    if (!run.coverage.slotsAndCopies) {
        scene.darkHeadline = "Slots not recorded";
        scene.darkReason = "This trace has no events that say which slots were taken.";
    } else if (instant.poolSlots == 0) {
        scene.darkHeadline = "No pool";
        scene.darkReason = epoch == nullptr ? "This trace shows no sign of a bounce pool."
                                            : "The kernel set no memory aside for bouncing. A device must "
                                              "reach its buffers itself, or fail.";
    } else if (instant.held.empty() &&
               (epoch != nullptr ? epoch->verdict.kind == VerdictKind::Direct
                                 : run.totals.bouncedMappings == 0 && run.totals.mappings > 0)) {
        scene.darkHeadline = "Nothing bounces";
        scene.darkReason =
            QString("The pool's %1 are set aside, but every mapping goes straight to the device.")
                .arg(toQt(formatBytes(slotSize * instant.poolSlots)));
    }
}

/// A further line, if the slot's address is known.
QString addressText(const SlotScene& scene, SlotIndex slot) {
    const auto after = std::ranges::upper_bound(scene.pools, slot, {}, &PoolTotals::firstSlot);
    if (after == scene.pools.begin() || std::prev(after)->geometry.base == Address{}) {
        return {};
    }
    const PoolTotals& pool = *std::prev(after);
    const Address address = pool.geometry.base + slotSize * (slot - pool.firstSlot);
    const QString text = "\nAt address 0x" + QString::number(address.value, 16);
    if (!scene.poolLabels.empty() && !pool.wasAdded()) {
        return text + ", in the " + scene.poolLabels[scene.poolOf(slot)];
    }
    return pool.wasAdded() ? text + ", in a pool added at " + toQt(formatTime(pool.madeAt)) : text;
}

std::optional<OwnedRun> nearestRun(const std::vector<OwnedRun>& runs, SlotIndex slot, SlotCount reach,
                                   SlotCount segment) {
    std::optional<OwnedRun> nearest;
    for (const OwnedRun& owned : runs) {
        const SlotIndex closest =
            std::clamp(slot, owned.run.first, std::max(owned.run.first + 1, owned.run.end()) - 1);
        const SlotCount distance = std::max(closest, slot) - std::min(closest, slot);
        if (distance <= reach && closest / segment == slot / segment) {
            nearest = owned;
            reach = distance;
        }
    }
    return nearest;
}

} // namespace

std::size_t SlotScene::poolOf(SlotIndex slot) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(pools, slot, {}, &PoolTotals::firstSlot) -
                                    pools.begin() - 1);
}

QString SlotScene::summary() const {
    return figures.isEmpty() ? size : size + "  ·  " + figures;
}

SlotScene slotSceneOf(const Run& run, const Instant& instant) {
    SlotScene scene;
    scene.poolSlots = instant.poolSlots;
    scene.usedSlots = instant.usedSlots;
    scene.areas = instant.areas;
    for (const PoolTotals& pool : instant.totals.pools) {
        if (pool.firstSlot == 0) {
            scene.pools.clear();
        }
        scene.pools.push_back(pool);
        scene.segment = pool.geometry.segment;
    }
    if (std::ranges::any_of(scene.pools, &PoolTotals::isApart)) {
        std::ranges::transform(scene.pools, std::back_inserter(scene.poolLabels),
                               [&run](const PoolTotals& pool) { return toQt(labelOf(pool, run)); });
    }
    std::ranges::transform(run.devices, std::back_inserter(scene.deviceNames), &RunDevice::name);
    scene.held = instant.held;
    scene.trail = instant.trail;
    scene.size = run.coverage.slotsAndCopies ? "no pool" : "slots not recorded";
    if (instant.poolSlots > 0 && run.coverage.slotsAndCopies) {
        scene.size =
            (run.coverage.poolSize ? "" : "at least ") + countText(instant.poolSlots) + " slots of 2 KiB";
        scene.size += scene.pools.size() > 1 ? QString(" in %1 pools").arg(scene.pools.size()) : QString();
        scene.figures = QString("%1 in use  ·  peak %2  ·  largest free run %3")
                            .arg(countText(instant.usedSlots), countText(instant.totals.peakSlots),
                                 countText(instant.largestFreeRun));
    }
    if (instant.lastFailure) {
        scene.failure =
            QString("Last failure, at %1. %2")
                .arg(toQt(formatTime(instant.lastFailure->time)), toQt(explain(*instant.lastFailure)));
    }
    explainDarkness(scene, run, instant);
    return scene;
}

std::optional<SlotOwner> ownerNear(const SlotScene& scene, SlotIndex slot, SlotCount reach) {
    if (const auto held = nearestRun(scene.held, slot, reach, scene.segment)) {
        return SlotOwner{*held, true};
    }
    if (const auto freed = nearestRun(scene.trail, slot, reach, scene.segment)) {
        return SlotOwner{*freed, false};
    }
    return std::nullopt;
}

QString describeSlot(const SlotScene& scene, SlotIndex slot, const std::optional<SlotOwner>& owner) {
    QString place = QString("Slot %1, segment %2").arg(countText(slot), countText(slot / scene.segment));
    const auto area = std::ranges::find_if(
        scene.areas, [slot](const AreaState& state) { return slot < state.extent.end(); });
    if (area != scene.areas.end()) {
        place += QString(", area %1 (%2 in use, cursor at %3)")
                     .arg(area - scene.areas.begin())
                     .arg(countText(area->used), countText(area->extent.first + area->cursor));
    }
    place += addressText(scene, slot);
    if (!owner) {
        return "Free\n" + place;
    }
    const OwnedRun& owned = owner->run;
    const QString device =
        owned.device < scene.deviceNames.size() ? " on " + toQt(scene.deviceNames[owned.device]) : QString();
    return QString("%1 request %2, %3\n%4, %5: %6 from %7\n%8")
        .arg(owner->holds ? "Held by" : "Free; last held by", countText(owned.request),
             toQt(nameOf(owned.kind)) + device, toQt(nameOf(owned.role)), toQt(nameOf(owned.direction)),
             toQt(formatCountOf(owned.run.length, "slot")), countText(owned.run.first), place);
}

} // namespace bouncescope
