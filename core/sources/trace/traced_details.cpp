#include "core/sources/trace/traced_details.h"

#include "core/machine/swiotlb/slot_set.h"
#include "core/run/result/trail.h"

namespace bouncescope {
namespace {

std::pair<RequestId, MessageKind> ownerOfMapping(const Trace& trace, TraceIndex mapping) {
    const TraceIndex request = trace.mappings[mapping].request;
    return request == noTraceIndex ? std::pair{RequestId{0}, MessageKind::Dma}
                                   : std::pair{RequestId{request} + 1, trace.requests[request].kind};
}

} // namespace

Instant TracedDetails::instantAt(Nanoseconds time) const {
    time = std::clamp(time, Nanoseconds{0}, index_.trace->end);
    TraceCursor cursor = *std::prev(std::ranges::upper_bound(checkpoints_, time, {}, &TraceCursor::time));
    cursor.advance(index_, time);
    cursor.prune(index_);
    Instant instant{.time = time,
                    .poolSlots = index_.pool.slotCount,
                    .usedSlots = cursor.used,
                    .trail = trailAt(cursor),
                    .nextRequest = cursor.requestsIssued + 1,
                    .totals = cursor.totals};
    addPool(instant, cursor);
    if (cursor.lastFailure != noTraceIndex) {
        instant.lastFailure = index_.failures.at(cursor.lastFailure);
    }
    for (const TraceIndex open : cursor.openRequests) {
        RequestRecord& record = instant.inFlight.emplace_back(index_.detailOf(open, false).record);
        record.latency = time - record.start();
        record.end = time;
        record.outcome = Outcome::Done;
    }
    return instant;
}

void TracedDetails::addPool(Instant& instant, const TraceCursor& cursor) const {
    const Geometry& pool = index_.pool;
    const SlotCount areaSlots = pool.slotCount / std::max(pool.areas, 1U);
    for (std::uint32_t area = 0; area < pool.areas; ++area) {
        instant.areas.push_back({{area * areaSlots, areaSlots}, 0, cursor.areaCursors[area]});
    }
    SlotSet taken;
    for (const TraceIndex held : cursor.heldMappings) {
        const Mapping mapping = index_.mappingOf(held);
        if (mapping.run.length == 0) {
            continue;
        }
        const auto [request, kind] = ownerOfMapping(*index_.trace, held);
        appendOwnedRun(instant.held, mapping, request, kind);
        taken.take(mapping.run);
        if (pool.areas > 0) {
            instant.areas[std::min(mapping.run.first / areaSlots, pool.areas - 1)].used += mapping.run.length;
        }
    }
    instant.largestFreeRun = taken.largestFreeRun(pool.slotCount);
}

std::vector<OwnedRun> TracedDetails::trailAt(const TraceCursor& cursor) const {
    constexpr std::size_t mostStepsBack = 16'384;
    const Trace& trace = *index_.trace;
    Trail trail;
    for (std::size_t at = cursor.stepsTaken - std::min(cursor.stepsTaken, mostStepsBack);
         at < cursor.stepsTaken; ++at) {
        const PoolStep& step = trace.steps[at];
        if (step.kind == PoolStep::Kind::Free && trace.mappings[step.mapping].route == Route::Bounced) {
            const auto [request, kind] = ownerOfMapping(trace, step.mapping);
            trail.add(index_.mappingOf(step.mapping), request, kind, ended_.firstAfter(step.time));
        }
    }
    return trail.visible(ended_.firstAfter(cursor.time));
}

std::optional<RequestDetail> TracedDetails::request(RequestId id) const {
    if (id == 0 || id > index_.trace->requests.size()) {
        return std::nullopt;
    }
    RequestDetail detail = index_.detailOf(static_cast<TraceIndex>(id - 1), true);
    const PositionRange together = ended_.between(detail.record.end, detail.record.end);
    for (Position position = together.first; position < together.last; ++position) {
        if (ended_.at(position).id == id) {
            detail.record = ended_.at(position);
        }
    }
    return detail;
}

void TracedDetails::forEachRequest(Nanoseconds from, Nanoseconds to,
                                   const std::function<bool(const RequestDetail&)>& visit) const {
    const PositionRange range = ended_.between(from, to);
    for (Position position = range.first; position < range.last; ++position) {
        RequestDetail detail = index_.detailOf(static_cast<TraceIndex>(ended_.at(position).id - 1), true);
        detail.record = ended_.at(position);
        if (!visit(detail)) {
            return;
        }
    }
}

} // namespace bouncescope
