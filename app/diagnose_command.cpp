#include "app/command.h"
#include "app/output.h"
#include "core/analysis/diagnosis/diagnose_file.h"
#include "core/analysis/diagnosis/reproduction.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/output_file.h"
#include "core/output/text/diagnosis_report.h"
#include "core/run/scenario/scenario_file.h"

#include <filesystem>

namespace bouncescope {
namespace {

struct DiagnoseArguments {
    std::string log;
    std::string scenario;
    std::size_t boot = 0;
    bool json = false;
};

Diagnosis diagnosisFor(const DiagnoseArguments& arguments) {
    InputFile file(arguments.log, largestLog);
    // Ctrl+C must still end a wait on a terminal or a pipe.
    std::optional<ConsoleProgress> progress;
    if (std::error_code error; std::filesystem::is_regular_file(arguments.log, error)) {
        progress.emplace("reading");
    }
    Diagnosis diagnosis = diagnose(file, progress ? progress->callback() : Progress{});
    if (arguments.boot > diagnosis.boots.size()) {
        throw InputError(file.name(), 0,
                         "--boot: it holds only " + formatCountOf(diagnosis.boots.size(), "boot"));
    }
    if (arguments.boot > 0) {
        diagnosis.chosen = arguments.boot - 1;
    }
    return diagnosis;
}

int diagnoseLog(const DiagnoseArguments& arguments) {
    checkSideOutput("--scenario", arguments.scenario, arguments.log, arguments.json);
    const Diagnosis diagnosis = diagnosisFor(arguments);
    if (arguments.json) {
        printJson(toJson(diagnosis));
    } else if (arguments.scenario != "-") {
        printResult(diagnosisText(diagnosis));
    }
    if (!arguments.scenario.empty()) {
        const auto scenario = reproduce(diagnosis.verdict());
        if (!scenario) {
            throw InputError(diagnosis.source, 0,
                             "nothing in it is about swiotlb, so there is no scenario to write");
        }
        writeFile(arguments.scenario, toToml(*scenario));
    }
    return 0;
}

CommandAction defineDiagnose(CLI::App& command) {
    auto arguments = std::make_shared<DiagnoseArguments>();
    command
        .add_option(
            "LOG", arguments->log,
            "From dmesg, the journal, syslog, a console or a mail, or a capture of the counters; - for "
            "standard input")
        ->required();
    command
        .add_option("--scenario", arguments->scenario,
                    "Write a scenario that fails the same way; - for standard output")
        ->type_name("FILE");
    command
        .add_option("--boot", arguments->boot,
                    "Explain this boot, counted from 1, not the latest that failed")
        ->type_name("N")
        ->check(CLI::Range(std::size_t{1}, EvidenceCollector::mostBoots));
    command.add_flag("--json", arguments->json, "Print the result as JSON");
    return [arguments] { return diagnoseLog(*arguments); };
}

const bool diagnoseRegistered = registerCommand(
    {80, "diagnose", "Explain from a kernel log why DMA failed, and what helps", defineDiagnose});

} // namespace
} // namespace bouncescope
