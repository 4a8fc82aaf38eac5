#include "app/command.h"
#include "app/run_tables.h"
#include "app/scenario_options.h"
#include "core/output/text/run_json.h"
#include "core/output/text/run_text.h"
#include "core/sources/sim/recorder.h"

#include <spdlog/spdlog.h>

namespace bouncescope {
namespace {

struct RunArguments {
    std::string scenario;
    ScenarioOptions options;
    bool json = false;
};

int runScenario(const RunArguments& arguments, Job& job) {
    const RunTables tables(job);
    const Progress progress = job.step("simulating");
    const Run run = simulate(arguments.options.load(arguments.scenario), progress);
    for (const LogLine& line : *run.log) {
        spdlog::info("[{:12.6f}] {}{}", toSeconds(line.time), line.fromKernel ? "" : "-- ", line.text);
    }
    tables.write(run);
    if (arguments.json) {
        job.printJson(toJson(summarize(run)));
    } else {
        job.print(runText(run));
    }
    return 0;
}

CommandAction defineRun(CLI::App& command) {
    auto arguments = std::make_shared<RunArguments>();
    command
        .add_option("SCENARIO", arguments->scenario, "A built-in name, a TOML file, or - for standard input")
        ->required();
    RunTables::addOptionsTo(command);
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    arguments->options.addTo(command);
    return [arguments](Job& job) { return runScenario(*arguments, job); };
}

const bool runRegistered = registerCommand({30, "run", "Simulate a scenario and summarise it", defineRun});

} // namespace
} // namespace bouncescope
