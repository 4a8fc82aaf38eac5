#pragma once

#include "core/run/scenario/scenario.h"

#include <filesystem>

namespace bouncescope {

/// The running machine as a scenario, from the files in `root`/proc. Its description says what was read and
/// what is assumed. Throws InputError if they cannot be read.
Scenario scenarioOfMachine(const std::filesystem::path& root = "/");

} // namespace bouncescope
