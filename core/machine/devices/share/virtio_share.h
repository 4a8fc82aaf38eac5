#pragma once

#include "core/machine/devices/driver.h"

namespace bouncescope {

/// Takes the mount's device past the DMA layer unless it offers ACCESS_PLATFORM.
void heedAccessPlatform(const WorkloadContext& context, DmaDevice& device);

/// Maps and unmaps one message of the mount itself, which is neither timed nor counted. If a piece fails it
/// returns false, and leaves `dma` as it was.
bool exchangeSilently(DmaLayer& dma, std::vector<Mapping> mappings, const DmaDevice& device);

} // namespace bouncescope
