#include "app/command.h"
#include "app/report_output.h"
#include "app/scenario_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/output/chart/analysis_charts.h"
#include "core/output/text/analysis_reports.h"
#include "core/run/scenario/settings.h"

namespace bouncescope {
namespace {

struct SweepArguments {
    std::string scenario;
    std::vector<std::string> over;
    std::string summaryFigure;
    std::string chart;
    unsigned threads = 0;
    ScenarioOptions options;
    FigureOptions figure;
    bool matrix = false;
    bool json = false;
};

std::vector<SweepAxis> chosenAxes(const SweepArguments& arguments) {
    if (!arguments.matrix && arguments.over.empty()) {
        throw InputError("sweep needs --over KEY=VALUES, or --matrix");
    }
    std::vector<SweepAxis> axes = arguments.matrix ? bootMatrixAxes() : std::vector<SweepAxis>{};
    try {
        for (const std::string& text : arguments.over) {
            const Assignment assignment = parseAssignment(text);
            axes.push_back(parseSweepAxis(assignment.key, assignment.value));
        }
    } catch (const InputError& error) {
        throw InputError("--over", 0, error.what());
    }
    return axes;
}

void writeSweep(const SweepArguments& arguments, const Sweep& sweep, const SummaryFigure& figure,
                OutputFile& file) {
    if (wantsText(arguments.figure)) {
        file.write(printable(sweepText(sweep, figure)));
    } else if (lowered(arguments.figure.output()).ends_with(".csv")) {
        file.write(sweepCsv(sweep));
    } else {
        const SweepStyle style = arguments.chart.empty()
                                     ? SweepStyle::Automatic
                                     : (arguments.chart == "lines" ? SweepStyle::Lines : SweepStyle::HeatMap);
        arguments.figure.write(sweepChart(sweep, figure, style), file,
                               std::make_shared<const Scenario>(sweep.base));
    }
}

int sweepScenario(const SweepArguments& arguments, Job& job) {
    checkChartOrText(arguments.figure);
    const SummaryFigure& figure =
        findSummaryFigure(!arguments.summaryFigure.empty() ? arguments.summaryFigure
                                                           : (arguments.matrix ? "route" : "elapsed"));
    OutputFile* const output = job.output("--output");
    const Progress progress = job.step("sweeping");
    const Sweep sweep = runSweep(arguments.options.load(arguments.scenario), chosenAxes(arguments),
                                 arguments.threads, progress);
    if (output != nullptr) {
        writeSweep(arguments, sweep, figure, *output);
    }
    arguments.json ? job.printJson(toJson(sweep)) : job.print(sweepText(sweep, figure));
    return 0;
}

CommandAction defineSweep(CLI::App& command) {
    constexpr unsigned mostThreads = 1024;
    auto arguments = std::make_shared<SweepArguments>();
    command
        .add_option("SCENARIO", arguments->scenario, "A built-in name, a TOML file, or - for standard input")
        ->required();
    CLI::Option* over = command
                            .add_option("--over", arguments->over,
                                        "A list (1,2,4), a range (8K..512K, 0..100:10) or all; once or twice")
                            ->type_name("KEY=VALUES")
                            ->allow_extra_args(false);
    command.add_flag("--matrix", arguments->matrix, "Every kernel against swiotlb= and the init flags")
        ->excludes(over);
    command
        .add_option("--figure", arguments->summaryFigure,
                    "A figure of run's JSON, or route; elapsed_ns by default")
        ->type_name("NAME");
    command.add_option("--chart", arguments->chart, "What -o draws")
        ->type_name("NAME")
        ->check(CLI::IsMember({"lines", "heat-map"}));
    command.add_option("-j,--threads", arguments->threads, "All cores by default")
        ->type_name("N")
        ->check(CLI::Range(1U, mostThreads));
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    arguments->figure.addTo(command,
                            "Also write a .png, .svg or .pdf chart, a .csv table, or .txt for a mail");
    arguments->options.addTo(command);
    return [arguments](Job& job) { return sweepScenario(*arguments, job); };
}

const bool sweepRegistered =
    registerCommand({60, "sweep", "One or two settings over a list or a range", defineSweep});

} // namespace
} // namespace bouncescope
