#include "app/command.h"
#include "app/output.h"
#include "app/trace_options.h"
#include "core/output/text/request_csv.h"
#include "core/output/text/trace_report.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/trace_run.h"

namespace bouncescope {
namespace {

struct TraceArguments {
    std::string file;
    ScenarioOptions options;
    AlignMaskOptions masks;
    std::string csv;
    bool json = false;
};

int summariseTrace(const TraceArguments& arguments) {
    checkSideOutput("--csv", arguments.csv, arguments.file, arguments.json);
    ConsoleProgress progress("reading");
    const auto trace = loadTrace(arguments.file, progress.callback());
    std::optional<WhatIf> whatIf;
    if (!arguments.options.empty() || !arguments.masks.empty()) {
        whatIf = replayTrace(trace, settingsFor(*trace, arguments.options), arguments.masks.of(*trace),
                             progress.callback());
    }
    const Run run = whatIf ? whatIf->replayed : runOf(trace);
    if (!arguments.csv.empty()) {
        writeRequestCsv(run, arguments.csv, progress.callback());
    }
    if (arguments.json) {
        printJson(whatIf ? toJson(*whatIf) : traceJson(run));
    } else if (arguments.csv != "-") {
        printResult(whatIf ? whatIfText(*whatIf) : traceText(run));
    }
    return 0;
}

CommandAction defineTrace(CLI::App& command) {
    auto arguments = std::make_shared<TraceArguments>();
    command
        .add_option("FILE", arguments->file,
                    "ftrace text, trace-cmd report output or trace.dat (gzip too), a built-in name, or -")
        ->type_name("TRACE")
        ->required();
    command.add_option("--csv", arguments->csv, "Write a row for each request; - for standard output")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    arguments->options.addTo(command);
    arguments->masks.addTo(command);
    command.footer(
        "With a setting, the trace's mappings are replayed under it and compared with what happened:\n"
        "  bouncescope trace capture.txt --set machine.pool=4M --set machine.areas=2");
    return [arguments] { return summariseTrace(*arguments); };
}

const bool traceRegistered = registerCommand(
    {90, "trace", "Summarise a real kernel's trace, or replay it in another pool", defineTrace});

} // namespace
} // namespace bouncescope
