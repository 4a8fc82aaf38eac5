#pragma once

#include "core/sim/simulation.h"

namespace bouncescope {

/// Copies of a simulation at even steps of work, from time zero on. When they outgrow their budget,
/// every other one goes and the spacing doubles. Copying the set is cheap.
class Checkpoints {
public:
    explicit Checkpoints(const Simulation& start);

    [[nodiscard]] std::uint64_t stepsUntilDue(const Simulation& simulation) const;
    void add(const Simulation& simulation);
    /// Keeps the first and those before `time`.
    void dropFrom(Nanoseconds time);

    [[nodiscard]] const Simulation& last() const { return *copies_.back(); }
    /// The last that has not passed `time`.
    [[nodiscard]] const Simulation& lastBy(Nanoseconds time) const;
    /// The last that has not issued the request.
    [[nodiscard]] const Simulation& lastBefore(RequestId id) const;
    [[nodiscard]] Bytes footprint() const { return footprint_; }

private:
    void measure();

    std::vector<std::shared_ptr<const Simulation>> copies_;
    std::uint64_t spacing_ = 8192;
    Bytes footprint_;
};

} // namespace bouncescope
