#include "app/command.h"
#include "app/scenario_options.h"
#include "core/output/text/kernel_report.h"
#include "core/output/text/run_json.h"
#include "core/output/text/run_text.h"
#include "core/run/scenario/changes.h"

namespace bouncescope {
namespace {

struct BootArguments {
    std::string scenario;
    ScenarioOptions options;
    bool json = false;
};

int showBoot(const BootArguments& arguments, Job& job) {
    const Scenario settings = settingsAt(arguments.options.load(arguments.scenario), Nanoseconds{0});
    const BootOutcome outcome = boot(settings.machine, settings.init);
    const KernelProfile kernel = resolveKernel(settings.machine.kernel);
    if (arguments.json) {
        auto json = toJson(outcome);
        json["kernel"] = toJson(kernel);
        json["notes"] = outcome.notes;
        job.printJson(json);
    } else {
        job.print(bootText(settings, outcome) + kernelText(kernel));
    }
    return 0;
}

CommandAction defineBoot(CLI::App& command) {
    auto arguments = std::make_shared<BootArguments>();
    command.add_option("SCENARIO", arguments->scenario, "Without one: 6.12 on qemu, with 1 CPU and 2 GiB");
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    arguments->options.addTo(command);
    return [arguments](Job& job) { return showBoot(*arguments, job); };
}

const bool bootRegistered =
    registerCommand({20, "boot", "What the kernel decides at boot, and why", defineBoot});

} // namespace
} // namespace bouncescope
