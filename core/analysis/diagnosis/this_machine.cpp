#include "core/analysis/diagnosis/this_machine.h"

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/machine/devices/ninep/mount_options.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/platform.h"
#include "core/sources/log/kernel_message.h"
#include "core/sources/log/text_pattern.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

constexpr Bytes largestProcFile = 64_MiB;

std::string procText(const std::filesystem::path& path) {
    return InputFile(path.string(), largestProcFile).readAll();
}

/// Some containers hide these.
std::string optionalProcText(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::exists(path, error) ? procText(path) : "";
}

std::string oneLine(std::string_view text) {
    return quoteLine(0, std::string(trimmed(text))).text;
}

Bytes totalMemory(const std::filesystem::path& path) {
    const std::string text = procText(path);
    const auto total = matchPattern(text, text.find("MemTotal:"), "memtotal: # kb");
    if (!total) {
        throw InputError(path.string(), 0, "it has no MemTotal line");
    }
    return 1_MiB * std::clamp<std::uint64_t>(total->numbers[0] / 1024, 128, 65536_GiB / 1_MiB);
}

std::uint32_t cpuCount(std::string_view cpuinfo) {
    constexpr std::ptrdiff_t mostCpus = 1024;
    const auto count = std::ranges::count_if(
        split(cpuinfo, '\n'), [](std::string_view line) { return line.starts_with("processor"); });
    return static_cast<std::uint32_t>(std::clamp<std::ptrdiff_t>(count, 1, mostCpus));
}

/// Takes the first 9p mount over virtio, and says which it was.
std::string adoptMount(Scenario& scenario, std::string_view mounts) {
    std::string remark = "No 9p share is mounted, so the one here is assumed.";
    for (const std::string_view line : split(mounts, '\n')) {
        const auto fields = split(line, ' ');
        if (fields.size() < 4 || fields[2] != "9p") {
            continue;
        }
        try {
            const std::string options = oneLine(fields[3]);
            parseMountOptions(options, resolveKernel(scenario.machine.kernel));
            scenario.mount.options = options;
            return fmt::format("The 9p options are those of {}.", inQuotes(fields[1]));
        } catch (const InputError& error) {
            remark = fmt::format("The 9p share is assumed, since {} does not serve: {}.", inQuotes(fields[1]),
                                 error.what());
        }
    }
    return remark;
}

} // namespace

Scenario scenarioOfMachine(const std::filesystem::path& root) {
    const std::filesystem::path proc = root / "proc";
    // The same text as `uname -r`.
    const std::string release = oneLine(procText(proc / "sys/kernel/osrelease"));
    const KernelProfile kernel = tryResolveKernel(release).value_or(resolveKernel(MachineConfig{}.kernel));
    const std::string cpuinfo = optionalProcText(proc / "cpuinfo");
    Scenario scenario{.title = "This machine",
                      .machine = {.kernel = kernel.shortName,
                                  .cpus = cpuCount(cpuinfo),
                                  .memory = totalMemory(proc / "meminfo"),
                                  .cmdline = oneLine(procText(proc / "cmdline"))}};
    for (const Platform* platform : {platformWithCpuFlags(cpuinfo), platformWithRelease(release)}) {
        if (platform != nullptr) {
            scenario.machine.platform = platform->name;
        }
    }
    const std::string mount = adoptMount(scenario, optionalProcText(proc / "mounts"));
    scenario.description = fmt::format("Kernel {} is simulated as {}, on the platform {}. The command line, "
                                       "CPUs and memory are this machine's; "
                                       "the workload and the costs are not. {}",
                                       inQuotes(release), kernel.shortName, scenario.machine.platform, mount);
    for (const std::string& note : kernel.notes) {
        scenario.description += ' ' + note;
    }
    return scenario;
}

} // namespace bouncescope
