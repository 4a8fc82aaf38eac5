#pragma once

#include "core/run/result/run.h"

namespace bouncescope {

/// Makes a Run a stretch at a time, from whatever source. One thread owns it; the Runs that it hands out may
/// go to any.
class RunProducer {
public:
    virtual ~RunProducer() = default;

    /// Works towards `time` for about a millisecond. True once it is there or the run has ended.
    virtual bool advanceTo(Nanoseconds time) = 0;

    /// The run so far.
    [[nodiscard]] virtual Run snapshot() const = 0;

    // What a snapshot would say, without making one.
    [[nodiscard]] virtual Nanoseconds now() const = 0;
    [[nodiscard]] virtual Ending ending() const = 0;
    [[nodiscard]] virtual std::uint64_t requestsEnded() const = 0;

    /// Goes on under edited settings. False for a source that has none, such as a recording.
    virtual bool branch(const Scenario& /*edited*/) { return false; }
};

/// A run that is whole already, such as a trace's.
class FinishedRun final : public RunProducer {
public:
    explicit FinishedRun(std::shared_ptr<const Run> run) : run_(std::move(run)) {}

    bool advanceTo(Nanoseconds /*time*/) override { return true; }
    [[nodiscard]] Run snapshot() const override { return *run_; }
    [[nodiscard]] Nanoseconds now() const override { return run_->end; }
    [[nodiscard]] Ending ending() const override { return run_->ending; }
    [[nodiscard]] std::uint64_t requestsEnded() const override { return run_->requests.held().last; }

private:
    std::shared_ptr<const Run> run_;
};

} // namespace bouncescope
