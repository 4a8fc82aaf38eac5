#include "app/command.h"
#include "core/output/text/study_report.h"

namespace bouncescope {
namespace {

CommandAction defineValidate(CLI::App& command) {
    auto json = std::make_shared<bool>(false);
    command.add_flag("--json", *json, "Print the result as JSON");
    return [json](Job& job) {
        const std::vector<Study> studies = runStudies(job.step("fitting and simulating"));
        *json ? job.printJson(toJson(studies)) : job.print(studiesText(studies));
        return 0;
    };
}

const bool validateRegistered = registerCommand(
    {115, "validate", "Hold the model's times against published measurements", defineValidate});

} // namespace

} // namespace bouncescope
