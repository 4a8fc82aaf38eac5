#pragma once

#include "core/machine/devices/device.h"
#include "core/run/scenario/scenario.h"

namespace bouncescope {

/// Puts each workload on its device: the platform's, with the scenario's overrides. Throws InputError.
std::vector<WorkloadPlan> planWorkloads(const Scenario& settings, const BootOutcome& boot);

} // namespace bouncescope
