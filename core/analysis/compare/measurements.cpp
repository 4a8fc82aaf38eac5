#include "core/analysis/compare/measurements.h"

#include "core/base/parse.h"
#include "core/base/resources.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"

#include <toml++/toml.h>

namespace bouncescope {

std::optional<Measurement> measurementFor(const Scenario& scenario) {
    for (const std::string& name : resourceNames("measurements")) {
        const toml::table file = toml::parse(findResource("measurements/" + name + ".toml").value());
        Scenario measured = loadScenario(file["scenario"].value<std::string>().value());
        measured.seed = scenario.seed;
        for (const toml::node& entry : *file["measurement"].as_array()) {
            const auto text = [&entry](const char* key) {
                return entry.at_path(key).value<std::string>().value();
            };
            applySetting(measured, {keys::machineKernel, text("kernel")});
            if (firstDivergence(measured, scenario) == never) {
                return Measurement{file["source"].value<std::string>().value(), parseTime(text("elapsed")),
                                   parseTime(text("deviation"))};
            }
        }
    }
    return std::nullopt;
}

} // namespace bouncescope
