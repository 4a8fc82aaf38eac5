#pragma once

#include "ui/features/export/run_export.h"

namespace bouncescope {

/// Does the part of an export that needs the GUI thread, and returns the rest for a worker. An animation is
/// left to a child `program export`. Throws what prepareExport does.
std::function<void(const Progress&)> exportJob(const RunExport& request, const QString& program);

} // namespace bouncescope
