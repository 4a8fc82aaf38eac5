#include "app/run_source.h"

#include "core/scenario/scenario_file.h"
#include "core/sim/recorder.h"
#include "ui/export/embedded_scenario.h"

namespace bouncescope {

Run loadRun(const std::string& argument, const ScenarioOptions& options, const Progress& progress,
            std::optional<Nanoseconds> needed) {
    Scenario scenario = isPicture(argument) ? scenarioInPicture(argument) : loadScenario(argument);
    options.applyTo(scenario);
    if (scenario.loop && !scenario.until) {
        scenario.until = needed;
    }
    return simulate(scenario, progress);
}

} // namespace bouncescope
