#pragma once

#include "core/machine/dma/dma_layer.h"
#include "core/run/scenario/scenario.h"

namespace bouncescope {

/// The device that a workload runs on: the platform's, with the scenario's overrides.
DmaDevice deviceOf(const Scenario& settings, const WorkloadSpec& workload);

/// Buffers come from the top of RAM, below a pool that lies there.
Address bufferTopOf(const BootOutcome& boot);

bool mustBounce(const DmaDevice& device, const BootOutcome& boot);

} // namespace bouncescope
