#pragma once

#include "core/run/result/totals.h"

#include <functional>

namespace bouncescope {

/// Slots that one request holds or held. Neighbours of the same role are merged, within a segment.
struct OwnedRun {
    SlotRun run;
    RequestId request = 0;
    MessageKind kind = MessageKind::Dma;
    Direction direction = Direction::ToDevice;
    BufferRole role = BufferRole::Payload;
    std::uint32_t age = 0; ///< in a trail, the requests that have ended since it was freed

    bool operator==(const OwnedRun&) const = default;
};

/// A freed run stays in the trail for this many requests.
inline constexpr std::uint32_t trailRequests = 96;

/// The whole state of a run at one time.
struct Instant {
    Nanoseconds time{};
    SlotCount poolSlots = 0; ///< 0 with no pool; grows under CONFIG_SWIOTLB_DYNAMIC
    SlotCount usedSlots = 0;
    SlotCount largestFreeRun = 0;
    std::vector<AreaState> areas;
    std::vector<OwnedRun> held;
    std::vector<OwnedRun> trail;               ///< oldest first
    std::optional<MappingFailure> lastFailure; ///< since the pool was built
    bool disconnected = false;
    std::vector<RequestRecord> inFlight; ///< so far; `end` is this instant
    RequestId nextRequest = 1;
    Totals totals;

    bool operator==(const Instant&) const = default;
};

/// Recomputes what a run does not keep. It may be called from any thread. A call can take some
/// milliseconds, so the window makes them on its worker.
class DetailSource {
public:
    virtual ~DetailSource() = default;

    [[nodiscard]] virtual Instant instantAt(Nanoseconds time) const = 0;
    /// The whole request, even if it ends after the part of the run simulated so far. One that never
    /// ends is given as far as it came, as Cancelled.
    [[nodiscard]] virtual std::optional<RequestDetail> request(RequestId id) const = 0;
    /// The requests that end from `from` to `to`, in that order, until `visit` returns false.
    virtual void forEachRequest(Nanoseconds from, Nanoseconds to,
                                const std::function<bool(const RequestDetail&)>& visit) const = 0;
};

} // namespace bouncescope
