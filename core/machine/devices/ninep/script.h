#pragma once

#include "core/machine/devices/ninep/client.h"
#include "core/machine/devices/share/file_workload.h"

namespace bouncescope {

/// The tasks of a `read` share one file, which the first of them looks up.
Script scriptOf(const FileWorkload& workload, const NinepClient& client, bool firstTask);

} // namespace bouncescope
