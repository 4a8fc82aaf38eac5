#pragma once

#include "core/base/progress.h"
#include "core/run/result/run.h"

namespace bouncescope {

/// Simulates a scenario a stretch at a time, and keeps the Run and its checkpoints. One thread
/// owns it; the Runs that it hands out may go to any.
class Recorder {
public:
    /// Throws InputError for a scenario that cannot run.
    explicit Recorder(const Scenario& scenario, std::uint64_t history = RequestLog::defaultCapacity);
    ~Recorder();
    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;

    /// About a millisecond of work in an optimised build.
    static constexpr std::uint64_t stepsPerSlice = 20'000;

    /// Simulates towards `time` for about `steps` at most. True once it is there or the run has ended.
    bool advanceTo(Nanoseconds time, std::uint64_t steps = stepsPerSlice);
    /// Goes on with an edited scenario, from the last checkpoint before the edit can matter. The result
    /// is the same as that of a new Recorder. If it throws InputError, nothing has changed.
    void branch(const Scenario& edited);

    [[nodiscard]] Nanoseconds now() const;
    [[nodiscard]] Ending ending() const;
    [[nodiscard]] std::uint64_t requestsEnded() const;
    /// From 0 to 1, for a run that has an end.
    [[nodiscard]] double progress() const;
    /// The run so far.
    [[nodiscard]] Run snapshot() const;
    /// The memory held in requests and checkpoints.
    [[nodiscard]] Bytes footprint() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Runs a scenario to its end. Throws InputError for a loop without `run.until`, and Cancelled.
Run simulate(const Scenario& scenario, const Progress& progress = {});

} // namespace bouncescope
