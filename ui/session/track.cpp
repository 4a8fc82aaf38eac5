#include "ui/session/track.h"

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
    if (source.ready || !source.scenario) {
        recorder_.reset();
    } else if (recorder_) {
        recorder_->branch(*source.scenario);
    } else {
        recorder_.emplace(*source.scenario);
    }
    source_ = source;
    snapshot_ = source.ready;
    snapshotIsStale_ = recorder_.has_value();
}

bool Track::advanceTo(Nanoseconds time) {
    if (!recorder_ || recorder_->ending() != Ending::Running || recorder_->now() > time) {
        return true;
    }
    snapshotIsStale_ = true;
    return recorder_->advanceTo(time);
}

bool Track::lookAhead(Nanoseconds playhead, std::optional<Nanoseconds> plannedEnd) {
    if (!recorder_ || !snapshot_ || recorder_->ending() != Ending::Running) {
        return false;
    }
    const Nanoseconds end = plannedEnd.value_or(source_.scenario->loop ? playhead : never);
    const bool hasEnd = end > playhead;
    const Nanoseconds horizon = hasEnd ? end : playhead + mostTimeAheadInALoop;
    const std::uint64_t ahead = recorder_->requestsEnded() - snapshot_->requests.firstAfter(playhead);
    if (recorder_->now() >= horizon ||
        ahead >= (hasEnd ? mostRequestsAheadOfAnEnd : mostRequestsAheadInALoop)) {
        return false;
    }
    advanceTo(horizon);
    return true;
}

std::shared_ptr<const Run> Track::run() {
    if (snapshotIsStale_ && recorder_) {
        snapshot_ = std::make_shared<const Run>(recorder_->snapshot());
        snapshotIsStale_ = false;
    }
    return snapshot_;
}

} // namespace bouncescope
