#pragma once

#include "core/base/progress.h"
#include "core/machine/platform/cost_model.h"

#include <vector>

namespace bouncescope {

struct MeasuredCost {
    Cost cost = Cost::CopyRate;
    std::int64_t value = 0;
};

struct Calibration {
    std::vector<MeasuredCost> costs;
    std::vector<std::string> notes; ///< how they were measured, and what could not be
};

/// Times copies and spinlocks on this machine, for about a second. Throws Cancelled.
Calibration calibrate(const Progress& progress = {});

/// A platform file that is `base` with the measured costs.
std::string platformFileOf(const Calibration& calibration, const std::string& base);

} // namespace bouncescope
