#include "core/analysis/diagnosis/this_machine.h"

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/machine/devices/ninep/mount_options.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"
#include "core/sources/log/kernel_message.h"
#include "core/sources/log/text_pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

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

/// The paths that a pattern such as "sys/class/iommu/dmar*" stands for.
std::vector<std::filesystem::path> pathsMatching(const std::filesystem::path& root,
                                                 std::string_view pattern) {
    std::vector<std::filesystem::path> paths{root};
    for (const std::string_view part : split(pattern, '/')) {
        std::vector<std::filesystem::path> next;
        std::error_code error;
        for (const std::filesystem::path& folder : paths) {
            if (!part.ends_with('*')) {
                if (std::filesystem::exists(folder / part, error)) {
                    next.push_back(folder / part);
                }
                continue;
            }
            for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
                if (entry.path().filename().string().starts_with(part.substr(0, part.size() - 1))) {
                    next.push_back(entry.path());
                }
            }
        }
        paths = std::move(next);
    }
    return paths;
}

/// The start of a file in lower case, with a blank around each word. Empty if it cannot be read.
std::string wordsOfFile(const std::filesystem::path& path) {
    std::string text(std::size_t{1} << 16U, '\0');
    std::error_code error;
    std::ifstream file;
    if (std::filesystem::is_regular_file(path, error)) {
        file.open(path, std::ios::binary);
    }
    file.read(text.data(), std::ssize(text));
    text.resize(static_cast<std::size_t>(file.gcount()));
    std::ranges::replace_if(text, [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, ' ');
    return ' ' + lowered(text) + ' ';
}

/// `sign` is "PATH" or "PATH: WORDS".
bool showsFileSign(const std::filesystem::path& root, std::string_view sign) {
    const std::size_t colon = sign.find(": ");
    return std::ranges::any_of(pathsMatching(root, sign.substr(0, colon)), [&](const auto& path) {
        return colon == std::string_view::npos ||
               wordsOfFile(path).find(fmt::format(" {} ", sign.substr(colon + 2))) != std::string::npos;
    });
}

/// Of those that fit, the one that is based on most others: a Raspberry Pi is an arm64 board too.
const Platform* platformWithFiles(const std::filesystem::path& root) {
    const auto shows = [&root](const std::string& sign) { return showsFileSign(root, sign); };
    const Platform* found = nullptr;
    for (const Platform& platform : platforms()) {
        if ((found == nullptr || platform.bases >= found->bases) &&
            std::ranges::any_of(platform.signs.files, shows) &&
            std::ranges::none_of(platform.signs.unlessFiles, shows)) {
            found = &platform;
        }
    }
    return found;
}

/// Takes what the machine shows of its pages and its IOMMU, and says what it does not show.
std::string adoptHardware(MachineConfig& machine, const std::filesystem::path& root) {
    const Platform& platform = findPlatform(machine.platform);
    const auto shows = [&root](std::string_view sign) { return showsFileSign(root, sign); };
    if (platform.canHaveIommu() && shows("sys/kernel/iommu_groups/*/type")) {
        const IommuMode mode = shows("sys/kernel/iommu_groups/*/type: identity") ? IommuMode::Passthrough
                                                                                 : IommuMode::Translated;
        if (boot(machine).hardware.iommu != mode) {
            machine.hardware.iommu = mode;
        }
    }
    if (!platform.hasDeviceTree()) {
        return {};
    }
    const std::string maps = wordsOfFile(root / "proc/self/smaps");
    if (const auto page = matchPattern(maps, maps.find("kernelpagesize:"), "kernelpagesize: # kb");
        page && (page->numbers[0] == 16 || page->numbers[0] == 64)) {
        machine.hardware.pageSize = 1_KiB * page->numbers[0];
    }
    return fmt::format(" That its devices are {}coherent is assumed{}.", platform.coherent ? "" : "not ",
                       platform.restrictedPool > 0_B ? ", and so is the restricted pool's size" : "");
}

/// The transport of a 9p mount that goes over a socket or a pipe; empty for any other.
std::string_view transportWithoutDma(std::string_view options) {
    for (const std::string_view option : split(options, ',')) {
        if (option == "trans=fd" || option == "trans=tcp" || option == "trans=unix") {
            return option;
        }
    }
    return {};
}

/// Takes the first share over virtio, and says which it was. Warns of those that do no DMA.
std::string adoptMount(Scenario& scenario, std::string_view mounts, std::vector<std::string>& warnings) {
    constexpr std::size_t mostNamed = 4;
    std::string remark = "No share is mounted over virtio, so the one here is assumed.";
    bool adopted = false;
    std::vector<std::string> withoutDma;
    for (const std::string_view line : split(mounts, '\n')) {
        const auto fields = split(line, ' ');
        if (fields.size() < 4 || (fields[2] != "9p" && fields[2] != "virtiofs")) {
            continue;
        }
        if (const std::string_view transport = transportWithoutDma(fields[3]); !transport.empty()) {
            withoutDma.push_back(fmt::format("{} ({})", inQuotes(fields[1]), transport));
        } else if (!adopted && fields[2] == "virtiofs") {
            applySetting(scenario, {keys::mountType, "virtiofs"});
            remark = fmt::format("The share is virtio-fs, as {} is.", inQuotes(fields[1]));
            adopted = true;
        } else if (!adopted) {
            try {
                const std::string options = oneLine(fields[3]);
                parseMountOptions(options, resolveKernel(scenario.machine.kernel));
                scenario.mount.options = options;
                remark = fmt::format("The 9p options are those of {}.", inQuotes(fields[1]));
                adopted = true;
            } catch (const InputError& error) {
                remark = fmt::format("The 9p share is assumed, since {} does not serve: {}.",
                                     inQuotes(fields[1]), error.what());
            }
        }
    }
    if (withoutDma.empty()) {
        return remark;
    }
    const std::size_t count = withoutDma.size();
    if (count > mostNamed) {
        withoutDma.resize(mostNamed);
        withoutDma.push_back(fmt::format("{} more", count - mostNamed));
    }
    warnings.push_back(fmt::format("The 9p {} {} {} no DMA, so nothing of {} can bounce. {}",
                                   count == 1 ? "mount" : "mounts", fmt::join(withoutDma, ", "),
                                   count == 1 ? "does" : "do", count == 1 ? "it" : "them", remark));
    return warnings.back();
}

} // namespace

ThisMachine readThisMachine(const std::filesystem::path& root) {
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
    for (const Platform* platform :
         {platformWithFiles(root), platformWithCpuFlags(cpuinfo), platformWithRelease(release)}) {
        if (platform != nullptr) {
            scenario.machine.platform = platform->name;
        }
    }
    const std::string hardware = adoptHardware(scenario.machine, root);
    std::vector<std::string> warnings;
    const std::string mount = adoptMount(scenario, optionalProcText(proc / "mounts"), warnings);
    scenario.description =
        fmt::format("Kernel {} is simulated as {}, on the platform {}. The command line, "
                    "CPUs and memory are this machine's; "
                    "the workload and the costs are not.{} {}",
                    inQuotes(release), kernel.shortName, scenario.machine.platform, hardware, mount);
    for (const std::string& note : kernel.notes) {
        scenario.description += ' ' + note;
    }
    return {std::move(scenario), std::move(warnings)};
}

} // namespace bouncescope
