#pragma once

#include "core/base/input_file.h"
#include "core/base/progress.h"
#include "core/sources/trace/trace.h"

namespace bouncescope {

/// Looks ahead without taking anything from the file.
bool holdsOpsTable(InputFile& file);
/// A table of map and unmap calls, to be replayed as a trace is. It has no times and no requests.
/// Throws InputError and Cancelled.
Trace readOpsTrace(InputFile& file, const Progress& progress = {});

} // namespace bouncescope
