#pragma once

#include "app/scenario_options.h"
#include "core/base/progress.h"
#include "core/run/run.h"

namespace bouncescope {

/// The run that a SCENARIO|TRACE argument names: a built-in scenario, a TOML file or an exported picture.
/// `needed` is as far as the caller will look, which gives an end to a scenario that loops without one.
/// Throws InputError and Cancelled.
Run loadRun(const std::string& argument, const ScenarioOptions& options, const Progress& progress,
            std::optional<Nanoseconds> needed = std::nullopt);

} // namespace bouncescope
