#pragma once

#include "core/run/result/run.h"

namespace bouncescope {

/// A table with a row for each device, and a line on the pools if any were added. Empty if there are none.
std::string devicesText(const Run& run);

/// What each device of a trace was seen to do.
std::vector<DeviceVerdict> observedVerdicts(const Run& run);

} // namespace bouncescope
