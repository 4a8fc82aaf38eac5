#pragma once

#include "core/run/scenario/scenario.h"

#include <map>

namespace bouncescope::test {

using TableRow = std::map<std::string, std::string>;

/// The rows of a tab-separated fixture, by the names in its header.
std::vector<TableRow> readFixtureTable(const std::string& relative);

/// A built-in scenario, or the default one for an empty name, with "KEY=VALUE" settings applied.
Scenario scenarioWith(const std::string& name, const std::vector<std::string>& settings = {});

} // namespace bouncescope::test
