#pragma once

#include "core/machine/devices/device.h"

namespace bouncescope {

/// Where a workload's mappings go, told without running it.
struct RouteSample {
    Routing routing;       ///< of one that fails if any does, else of one that bounces if any does
    bool isPartly = false; ///< others go direct
};

/// Where the route depends on a buffer's shape, this asks the driver for its first requests.
RouteSample sampleRoutes(const WorkloadPlan& plan, const BootOutcome& boot, const CostModel& costs);

} // namespace bouncescope
