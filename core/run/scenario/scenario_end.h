#pragma once

#include "core/run/scenario/scenario.h"

namespace bouncescope {

/// The scenario as it may be saved. One that would loop for ever, which `run` refuses, ends a second after
/// its last change.
inline Scenario withAnEnd(Scenario scenario) {
    if (scenario.loop && !scenario.until) {
        const Nanoseconds lastChange = scenario.changes.empty() ? Nanoseconds{0} : scenario.changes.back().at;
        scenario.until = std::min(lastChange + std::chrono::seconds{1}, latestTime);
    }
    return scenario;
}

} // namespace bouncescope
