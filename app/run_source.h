#pragma once

#include "app/scenario_options.h"
#include "core/base/input_file.h"
#include "core/base/progress.h"
#include "core/run/result/run.h"
#include "core/sources/trace/trace.h"

namespace bouncescope {

// All of these throw InputError.

/// The file or pipe that an argument names, to be looked into. None for a built-in name, a picture or a
/// name that is no file.
std::optional<InputFile> openArgument(const std::string& argument);
/// Null if the argument is not a trace, and then nothing has been taken from `opened`.
std::shared_ptr<const Trace> traceOfArgument(const std::string& argument, std::optional<InputFile>& opened,
                                             const Progress& progress);
/// A built-in scenario, a TOML file or an exported picture. `opened` is from openArgument, since a pipe
/// cannot be read twice.
Scenario scenarioOfArgument(const std::string& argument, std::optional<InputFile>& opened);

/// The run that a SCENARIO|TRACE argument names. With options, a trace is replayed under them.
/// `needed` is as far as the caller will look, which gives an end to a scenario that loops without one.
/// Also throws Cancelled.
Run loadRun(const std::string& argument, const ScenarioOptions& options, const Progress& progress,
            std::optional<Nanoseconds> needed = std::nullopt);

} // namespace bouncescope
