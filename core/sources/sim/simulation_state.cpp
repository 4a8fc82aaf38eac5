#include "core/sources/sim/simulation.h"

namespace bouncescope {

Instant Simulation::instant() const {
    const Pool& pool = guest_.dma.pool();
    Instant instant{.time = std::max(now_, Nanoseconds{0}),
                    .poolSlots = pool.slotCount(),
                    .usedSlots = pool.used(),
                    .largestFreeRun = pool.largestFreeRun(),
                    .areas = {pool.areas().begin(), pool.areas().end()},
                    .trail = guest_.trail.visible(totals_.requests),
                    .lastFailure = guest_.lastFailure,
                    .disconnected = !guest_.connected,
                    .nextRequest = nextRequest_,
                    .totals = totals_};
    for (const Lane& lane : guest_.lanes) {
        if (!lane.busy) {
            continue;
        }
        RequestRecord record = lane.request.record;
        record.end = instant.time;
        record.latency = instant.time - lane.request.issued;
        instant.inFlight.push_back(record);
        for (const Mapping& mapping : lane.request.mappings) {
            if (mapping.route == Route::Bounced && mapping.freedAt == never) {
                appendOwnedRun(instant.held, mapping, record.id, record.kind);
            }
        }
    }
    std::ranges::sort(instant.inFlight, {}, &RequestRecord::id);
    return instant;
}

std::optional<RequestDetail> Simulation::requestInFlight(RequestId id) const {
    const auto lane = std::ranges::find_if(
        guest_.lanes, [id](const Lane& each) { return each.busy && each.request.record.id == id; });
    if (lane == guest_.lanes.end()) {
        return std::nullopt;
    }
    RequestDetail request = lane->request;
    request.record.outcome = Outcome::Cancelled;
    request.record.end = now_;
    request.record.latency = request.phases.total();
    return request;
}

Bytes Simulation::footprint() const {
    constexpr std::size_t perCachedAperture = 128;
    std::size_t size = sizeof(*this) + agenda_.size() * sizeof(Wakeup) +
                       guest_.trail.size() * sizeof(OwnedRun) + guest_.tasks.size() * sizeof(Task) +
                       guest_.cpus.size() * sizeof(WaitQueue) +
                       guest_.areaLocks.size() * (sizeof(AreaLock) + sizeof(AreaState)) +
                       guest_.apertures.cached() * perCachedAperture;
    for (const Lane& lane : guest_.lanes) {
        size += sizeof(Lane) + lane.request.mappings.size() * sizeof(Mapping);
    }
    return Bytes{size};
}

} // namespace bouncescope
