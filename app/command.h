#pragma once

#include "app/job.h"

#include <CLI/CLI.hpp>

#include <functional>
#include <vector>

namespace bouncescope {

/// Does a command's work once its options are parsed, and returns the exit status. An InputError
/// that escapes gives status 2, any other exception 1.
using CommandAction = std::function<int(Job&)>;

struct Command {
    int rank = 0;          ///< its place in the help
    const char* name = ""; ///< empty for the window, which is what runs when no subcommand is named
    const char* summary = "";
    CommandAction (*define)(CLI::App& command) = nullptr;
};

/// Each command's file registers it: `const bool listRegistered = registerCommand({...});`
bool registerCommand(const Command& command);
const std::vector<Command>& registeredCommands();

} // namespace bouncescope
