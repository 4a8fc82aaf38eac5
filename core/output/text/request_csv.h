#pragma once

#include "core/base/progress.h"
#include "core/run/result/run.h"

#include <filesystem>

namespace bouncescope {

/// A row for each request, in the order in which they ended. What the run could not see stays empty.
void writeRequestCsv(const Run& run, const std::filesystem::path& path, const Progress& progress = {});

} // namespace bouncescope
