#include "app/command.h"
#include "core/analysis/calibration/calibration.h"
#include "core/base/error.h"
#include "core/machine/platform/platform.h"

namespace bouncescope {
namespace {

int writeCalibration(const std::string& base, Job& job) {
    OutputFile* const output = job.output("--output");
    const std::string name = findPlatform(base).name;
    const std::string text = platformFileOf(calibrate(job.step("measuring")), name);
    output != nullptr ? output->write(text) : job.print(text);
    return 0;
}

CommandAction defineCalibrate(CLI::App& command) {
    auto base = std::make_shared<std::string>("qemu");
    addOutputOption(command, "-o,--output", "Save the platform file instead of printing it");
    command.add_option("--platform", *base, "The built-in platform that gives all else; qemu by default")
        ->type_name("NAME");
    command.footer("Then simulate with those costs:\n  bouncescope run qemu-read --platform ./mine.toml");
    return [base](Job& job) { return writeCalibration(*base, job); };
}

const bool calibrateRegistered = registerCommand(
    {112, "calibrate", "Measure this machine's copy and lock costs, and write a platform file",
     defineCalibrate});

} // namespace

} // namespace bouncescope
