#include "ui/session/track.h"

#include "core/sources/sim/recorder.h"

namespace bouncescope {
namespace {

// A run with an end is simulated far ahead, so that the scrubber and the jumps can reach all of it.
constexpr std::uint64_t mostRequestsAheadOfAnEnd = 250'000;
constexpr std::uint64_t mostRequestsAheadInALoop = 2'000;
constexpr Nanoseconds mostTimeAheadInALoop = std::chrono::milliseconds{50};

} // namespace

void Track::follow(const RunSource& source) {
    if (source == source_) {
        return;
    }
    if (source.ready) {
        producer_ = std::make_unique<FinishedRun>(source.ready);
    } else if (!source.scenario) {
        producer_.reset();
    } else if (!producer_ || !producer_->branch(*source.scenario)) {
        producer_ = std::make_unique<Recorder>(*source.scenario);
    }
    source_ = source;
    snapshot_ = source.ready;
    snapshotIsStale_ = producer_ && !snapshot_;
}

bool Track::advanceTo(Nanoseconds time) {
    if (!isRunning() || producer_->now() > time) {
        return true;
    }
    snapshotIsStale_ = true;
    return producer_->advanceTo(time);
}

bool Track::lookAhead(Nanoseconds playhead, std::optional<Nanoseconds> plannedEnd) {
    if (!isRunning() || !snapshot_) {
        return false;
    }
    const Nanoseconds end =
        plannedEnd.value_or(source_.scenario && source_.scenario->loop ? playhead : never);
    const bool hasEnd = end > playhead;
    const Nanoseconds horizon = hasEnd ? end : playhead + mostTimeAheadInALoop;
    const std::uint64_t ahead = producer_->requestsEnded() - snapshot_->requests.firstAfter(playhead);
    if (producer_->now() >= horizon ||
        ahead >= (hasEnd ? mostRequestsAheadOfAnEnd : mostRequestsAheadInALoop)) {
        return false;
    }
    advanceTo(horizon);
    return true;
}

std::shared_ptr<const Run> Track::run() {
    if (snapshotIsStale_) {
        snapshot_ = std::make_shared<const Run>(producer_->snapshot());
        snapshotIsStale_ = false;
    }
    return snapshot_;
}

} // namespace bouncescope
