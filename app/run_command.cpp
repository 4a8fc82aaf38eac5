#include "app/command.h"
#include "app/output.h"
#include "app/scenario_options.h"
#include "core/output/text/request_csv.h"
#include "core/output/text/run_json.h"
#include "core/output/text/run_text.h"
#include "core/sources/sim/recorder.h"

#include <spdlog/spdlog.h>

namespace bouncescope {
namespace {

struct RunArguments {
    std::string scenario;
    ScenarioOptions options;
    std::string csv;
    bool json = false;
};

int runScenario(const RunArguments& arguments) {
    checkSideOutput("--csv", arguments.csv, arguments.scenario, arguments.json);
    const Scenario scenario = arguments.options.load(arguments.scenario);
    ConsoleProgress progress("simulating");
    const Run run = simulate(scenario, progress.callback());
    for (const LogLine& line : *run.log) {
        spdlog::info("[{:12.6f}] {}{}", toSeconds(line.time), line.fromKernel ? "" : "-- ", line.text);
    }
    if (!arguments.csv.empty()) {
        writeRequestCsv(run, arguments.csv, progress.callback());
    }
    if (arguments.json) {
        printJson(toJson(summarize(run)));
    } else if (arguments.csv != "-") {
        printResult(runText(run));
    }
    return 0;
}

CommandAction defineRun(CLI::App& command) {
    auto arguments = std::make_shared<RunArguments>();
    command
        .add_option("SCENARIO", arguments->scenario, "A built-in name, a TOML file, or - for standard input")
        ->required();
    command.add_option("--csv", arguments->csv, "Write a row for each request; - for standard output")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    arguments->options.addTo(command);
    return [arguments] { return runScenario(*arguments); };
}

const bool runRegistered = registerCommand({30, "run", "Simulate a scenario and summarise it", defineRun});

} // namespace
} // namespace bouncescope
