#pragma once

#include "core/run/scenario/verdict.h"

namespace bouncescope {

/// What the Boot panel's controls show.
struct BootState {
    Scenario settings;
    BootOutcome outcome;
};

} // namespace bouncescope
