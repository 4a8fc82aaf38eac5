#pragma once

#include "core/run/scenario/scenario.h"

namespace bouncescope {

inline constexpr std::int64_t scenarioFormat = 1;
inline constexpr Bytes largestScenarioFile = 4_MiB;

/// Throws an InputError that names `fileName` and the line.
Scenario parseScenario(std::string_view toml, const std::string& fileName);
std::string toToml(const Scenario& scenario);

/// The headline scenario first.
std::vector<std::string> builtInScenarioNames();
/// A built-in name, a TOML file, or "-" for standard input. Throws InputError.
Scenario loadScenario(const std::string& nameOrPath);

} // namespace bouncescope
