#pragma once

#include "core/sources/trace/trace.h"

namespace bouncescope {

/// Gives mappings to requests. On entry a mapping names the request that its task had open, which
/// may be chance: an interrupt maps in whatever task it finds. Other devices' mappings become bursts.
void groupRequests(Trace& trace);

} // namespace bouncescope
