#pragma once

#include "core/run/scenario/scenario.h"

namespace bouncescope {

/// A published time from a real machine.
struct Measurement {
    std::string source;
    Nanoseconds elapsed{};
    Nanoseconds deviation{};
};

/// The one under resources/measurements that was made with these settings, whatever their title or seed.
std::optional<Measurement> measurementFor(const Scenario& scenario);

} // namespace bouncescope
