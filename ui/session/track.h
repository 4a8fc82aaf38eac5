#pragma once

#include "core/sources/sim/recorder.h"
#include "ui/session/frame.h"

namespace bouncescope {

/// One run on the worker, simulated or ready, behind the same few calls.
class Track {
public:
    /// Branches if the source is an edit of the one before. Throws InputError.
    void follow(const RunSource& source);
    [[nodiscard]] bool empty() const { return source_.empty(); }

    /// Simulates one slice at most. True once `time` is reached or the run has ended.
    bool advanceTo(Nanoseconds time);
    /// Simulates one slice past the playhead. False if it is already as far ahead as it may go.
    bool lookAhead(Nanoseconds playhead, std::optional<Nanoseconds> plannedEnd);
    /// The same pointer for as long as nothing new has been simulated.
    [[nodiscard]] std::shared_ptr<const Run> run();

private:
    RunSource source_;
    std::optional<Recorder> recorder_;
    std::shared_ptr<const Run> snapshot_;
    bool snapshotIsStale_ = true;
};

} // namespace bouncescope
