#include "app/command.h"
#include "app/scenario_options.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/sources/ops/replay.h"

#include <spdlog/spdlog.h>

namespace bouncescope {
namespace {

struct ReplayArguments {
    std::string ops;
    std::string scenario;
    std::string poolAddress;
    ScenarioOptions options;
    bool check = false;
    bool json = false;
};

BootOutcome bootForReplay(const ReplayArguments& arguments) {
    const Scenario scenario = arguments.options.load(arguments.scenario);
    BootOutcome outcome = boot(scenario.machine, scenario.init);
    if (!outcome.hasPool()) {
        spdlog::warn("this machine has no pool, so every mapping fails; try --cmdline swiotlb=force");
    }
    if (outcome.canGrow) {
        spdlog::warn("the pool does not grow in a replay, since the table holds no times");
    }
    if (!outcome.patches.empty()) {
        spdlog::warn("{}", patchWarning(outcome.patches));
    }
    if (!arguments.poolAddress.empty()) {
        const auto address = tryCount(arguments.poolAddress);
        if (!address || *address % outcome.pageSize.count() != 0) {
            throw InputError("--pool-address", 0, "it must be the address of a page, such as 0x7b91b000");
        }
        outcome.pool.base = Address{*address};
    }
    return outcome;
}

int replayTable(const ReplayArguments& arguments, Job& job) {
    const Progress progress = job.step("replaying");
    InputFile file(arguments.ops, largestOpsFile);
    const BootOutcome outcome = bootForReplay(arguments);
    const ReplayResult result =
        replayOps(file, Pool(outcome.pool, outcome.searchRule), arguments.check, progress);
    if (arguments.json) {
        job.printJson(
            {{"mappings", result.mappings},
             {"failed_mappings", result.failedMappings},
             {"peak_slots", result.peakSlots},
             {"differences", arguments.check ? nlohmann::ordered_json(result.differences) : nullptr},
             {"notes", outcome.notes}});
    } else {
        job.print(result.table);
    }
    if (const auto first = result.firstDifference) {
        spdlog::error("{}:{}: the table has slot {}, but the search gives {} ({} of {} differ)", file.name(),
                      first->line, first->recorded, first->computed, formatCount(result.differences),
                      formatCountOf(result.mappings, "mapping"));
        return 1;
    }
    return 0;
}

CommandAction defineReplay(CLI::App& command) {
    auto arguments = std::make_shared<ReplayArguments>();
    command.add_option("OPS", arguments->ops, "A table of map and unmap calls, or - for standard input")
        ->required();
    command.add_option("SCENARIO", arguments->scenario,
                       "The machine; without one, 6.12 on qemu with 1 CPU and 2 GiB");
    command.add_flag("--check", arguments->check,
                     "Compare with the table's slots, and exit 1 at a difference");
    command
        .add_option("--pool-address", arguments->poolAddress,
                    "Where the pool starts; matters only for masks above 0xfff")
        ->type_name("ADDRESS");
    command.add_flag("--json", arguments->json, "Print counts as JSON instead of the table");
    arguments->options.addTo(command);
    return [arguments](Job& job) { return replayTable(*arguments, job); };
}

const bool replayRegistered =
    registerCommand({40, "replay", "Feed map and unmap calls to the allocator", defineReplay});

} // namespace
} // namespace bouncescope
