#pragma once

#include "core/run/scenario/scenario.h"

#include <filesystem>

namespace bouncescope {

struct ThisMachine {
    Scenario scenario;                 ///< its description says what was read and what is assumed
    std::vector<std::string> warnings; ///< where it is not what a user would take it for
};

/// The running machine, from the files in `root`/proc and `root`/sys. Throws InputError if those that it
/// needs cannot be read.
ThisMachine readThisMachine(const std::filesystem::path& root = "/");

inline Scenario scenarioOfMachine(const std::filesystem::path& root = "/") {
    return readThisMachine(root).scenario;
}

} // namespace bouncescope
