#include "app/run_source.h"

#include "app/trace_options.h"
#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/trace_run.h"
#include "ui/session/embedded_scenario.h"

#include <algorithm>
#include <filesystem>

namespace bouncescope {

std::optional<InputFile> openArgument(const std::string& argument) {
    std::error_code ignored;
    if (std::ranges::count(builtInScenarioNames(), argument) > 0 || isBuiltInTrace(argument) ||
        isPicture(argument) || (argument != "-" && !std::filesystem::exists(argument, ignored))) {
        return std::nullopt;
    }
    return InputFile(argument, largestTraceFile);
}

std::shared_ptr<const Trace> traceOfArgument(const std::string& argument, std::optional<InputFile>& opened,
                                             const Progress& progress) {
    if (opened && holdsTrace(*opened)) {
        return std::make_shared<const Trace>(readTrace(*opened, progress));
    }
    return isBuiltInTrace(argument) ? loadTrace(argument) : nullptr;
}

Scenario scenarioOfArgument(const std::string& argument, std::optional<InputFile>& opened) {
    std::error_code ignored;
    if (!opened || (argument != "-" && std::filesystem::is_regular_file(argument, ignored))) {
        return isPicture(argument) ? scenarioInPicture(argument) : loadScenario(argument);
    }
    InputFile bounded(opened->name(), opened->peek(largestScenarioFile.count() + 1), largestScenarioFile);
    return parseScenario(bounded.readAll(), opened->name());
}

Run loadRun(const std::string& argument, const ScenarioOptions& options, const Progress& progress,
            std::optional<Nanoseconds> needed) {
    auto file = openArgument(argument);
    if (const auto trace = traceOfArgument(argument, file, progress)) {
        return options.empty() ? runOf(trace)
                               : replayTrace(trace, settingsFor(*trace, options), {}, progress).replayed;
    }
    Scenario scenario = scenarioOfArgument(argument, file);
    options.applyTo(scenario);
    if (scenario.loop && !scenario.until) {
        scenario.until = needed;
    }
    return simulate(scenario, progress);
}

} // namespace bouncescope
