#include "app/command.h"

#include <algorithm>

namespace bouncescope {
namespace {

std::vector<Command>& commandList() {
    static std::vector<Command> commands;
    return commands;
}

} // namespace

bool registerCommand(const Command& command) {
    auto& commands = commandList();
    commands.insert(std::ranges::upper_bound(commands, command.rank, {}, &Command::rank), command);
    return true;
}

const std::vector<Command>& registeredCommands() {
    return commandList();
}

} // namespace bouncescope
