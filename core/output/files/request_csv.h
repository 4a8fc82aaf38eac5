#pragma once

#include "core/base/output_file.h"
#include "core/base/progress.h"
#include "core/run/result/run.h"

namespace bouncescope {

/// A row for each request, in the order in which they ended. What the run could not see stays empty.
void writeRequestCsv(const Run& run, OutputFile& file, const Progress& progress = {});

} // namespace bouncescope
