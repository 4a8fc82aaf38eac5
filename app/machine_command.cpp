#include "app/command.h"
#include "app/scenario_options.h"
#include "core/analysis/diagnosis/this_machine.h"
#include "core/base/output_file.h"
#include "core/run/scenario/scenario_file.h"

namespace bouncescope {
namespace {

struct MachineArguments {
    std::string root = "/";
    std::string output = "-";
    ScenarioOptions options;
};

int writeMachine(const MachineArguments& arguments) {
    Scenario scenario = scenarioOfMachine(arguments.root);
    arguments.options.applyTo(scenario);
    writeFile(arguments.output, toToml(scenario));
    return 0;
}

CommandAction defineMachine(CLI::App& command) {
    auto arguments = std::make_shared<MachineArguments>();
    command.add_option("-o,--output", arguments->output, "Save the scenario instead of printing it")
        ->type_name("FILE");
    command.add_option("--root", arguments->root, "Read FOLDER/proc, such as a copy from another machine")
        ->type_name("FOLDER");
    arguments->options.addTo(command);
    return [arguments] { return writeMachine(*arguments); };
}

const bool machineRegistered = registerCommand(
    {110, "machine", "Write a scenario with this machine's kernel, memory and 9p mount", defineMachine});

} // namespace
} // namespace bouncescope
