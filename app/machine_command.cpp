#include "app/command.h"
#include "app/scenario_options.h"
#include "core/analysis/diagnosis/this_machine.h"
#include "core/run/scenario/scenario_file.h"

#include <spdlog/spdlog.h>

namespace bouncescope {
namespace {

struct MachineArguments {
    std::string root = "/";
    ScenarioOptions options;
};

int writeMachine(const MachineArguments& arguments, Job& job) {
    OutputFile* const output = job.output("--output");
    auto [scenario, warnings] = readThisMachine(arguments.root);
    for (const std::string& warning : warnings) {
        spdlog::warn("{}", warning);
    }
    arguments.options.applyTo(scenario);
    output != nullptr ? output->write(toToml(scenario)) : job.print(toToml(scenario));
    return 0;
}

CommandAction defineMachine(CLI::App& command) {
    auto arguments = std::make_shared<MachineArguments>();
    addOutputOption(command, "-o,--output", "Save the scenario instead of printing it");
    command
        .add_option("--root", arguments->root,
                    "Read FOLDER/proc and FOLDER/sys, such as a copy from another machine")
        ->type_name("FOLDER");
    arguments->options.addTo(command);
    return [arguments](Job& job) { return writeMachine(*arguments, job); };
}

const bool machineRegistered = registerCommand(
    {110, "machine", "Write a scenario with this machine's kernel, memory and 9p mount", defineMachine});

} // namespace
} // namespace bouncescope
