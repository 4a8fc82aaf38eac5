#pragma once

#include "core/run/result/run.h"

namespace bouncescope {

/// A table with a row for each device, then any leaks and added pools. Empty if there are no devices.
std::string devicesText(const Run& run);

/// What each device of a trace was seen to do.
std::vector<DeviceVerdict> observedVerdicts(const Run& run);
/// One for each device that leaks, in a trace or a simulation.
std::vector<DeviceVerdict> leakVerdicts(const Run& run);

} // namespace bouncescope
