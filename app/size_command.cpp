#include "app/command.h"
#include "app/run_source.h"
#include "app/trace_options.h"
#include "core/base/error.h"
#include "core/output/text/sizing_report.h"
#include "core/sources/trace/ops_trace.h"
#include "core/sources/trace/trace_file.h"

namespace bouncescope {
namespace {

struct SizeArguments {
    std::string source;
    ScenarioOptions options;
    AlignMaskOptions masks;
    std::uint32_t headroom = defaultHeadroomPercent;
    std::uint32_t seeds = defaultSizingSeeds;
    bool json = false;
};

Traffic loadTraffic(const SizeArguments& arguments, const Progress& progress) {
    auto file = openArgument(arguments.source);
    auto trace = traceOfArgument(arguments.source, file, progress);
    if (!trace && file && holdsOpsTable(*file)) {
        trace = std::make_shared<const Trace>(readOpsTrace(*file, progress));
    }
    if (trace) {
        return trafficOf(trace, settingsFor(*trace, arguments.options), arguments.masks.of(*trace));
    }
    if (!arguments.masks.empty()) {
        throw InputError(
            "--min-align-mask is for a trace; a scenario has --set workload.min_align_mask=MASK");
    }
    if (file && holdsCounterSamples(*file)) {
        const CounterSamples samples = readCounterSamples(*file, progress);
        return trafficOf(samples, file->name(),
                         settingsFor(headerOf(samples, file->name()), arguments.options));
    }
    if (file && file->peek(1).empty()) {
        throw InputError(file->name(), 0, "the file is empty");
    }
    Scenario scenario = scenarioOfArgument(arguments.source, file);
    arguments.options.applyTo(scenario);
    return trafficOf(std::move(scenario), arguments.seeds);
}

int printSizing(const SizeArguments& arguments, Job& job) {
    const Traffic traffic = loadTraffic(arguments, job.step("reading"));
    const Sizing sizing = sizePool(traffic, arguments.headroom, job.step("trying sizes"));
    arguments.json ? job.printJson(toJson(sizing)) : job.print(sizingText(sizing));
    return 0;
}

CommandAction defineSize(CLI::App& command) {
    constexpr std::uint32_t mostSeeds = 100;
    auto arguments = std::make_shared<SizeArguments>();
    command
        .add_option(
            "SOURCE", arguments->source,
            "A scenario, a trace, counter samples or a table of map and unmap calls; - for standard input")
        ->type_name("SCENARIO|TRACE")
        ->required();
    command.add_option("--headroom", arguments->headroom, "Added to the smallest pool with no failure")
        ->type_name("PERCENT")
        ->transform([](std::string text) { return text.ends_with('%') ? text.erase(text.size() - 1) : text; })
        ->check(CLI::Range(0U, mostHeadroomPercent))
        ->capture_default_str();
    command.add_option("--seeds", arguments->seeds, "For a scenario: take the worst of this many")
        ->type_name("N")
        ->check(CLI::Range(1U, mostSeeds))
        ->capture_default_str();
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    arguments->options.addTo(command);
    arguments->masks.addTo(command);
    return [arguments](Job& job) { return printSizing(*arguments, job); };
}

const bool sizeRegistered = registerCommand({95, "size", "The smallest safe swiotlb= setting", defineSize});

} // namespace
} // namespace bouncescope
