#include "core/machine/boot/command_line.h"
#include "core/machine/devices/ninep/mount_options.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/machine/platform/cost_model.h"
#include "core/machine/platform/user_platforms.h"
#include "core/run/scenario/hardware_settings.h"
#include "core/run/scenario/patch_settings.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/workload_settings.h"

#include <algorithm>
#include <limits>

namespace bouncescope {
namespace {

using Rows = std::vector<Setting>;

Rows generalRows() {
    return {
        SettingBuilder(keys::title, "title", "The experiment's name")
            .takes(SettingType::Text, 0, 500)
            .applies(Applies::AtStart)
            .field<&Scenario::title>(),
        SettingBuilder(keys::description, "description", "What it shows, in a sentence or two")
            .takes(SettingType::Text, 0, 10'000)
            .applies(Applies::AtStart)
            .field<&Scenario::description>(),
        SettingBuilder(keys::seed, "seed", "Starts the jitter; the same seed gives the same run")
            .takes(SettingType::Count, 0, std::numeric_limits<std::int64_t>::max())
            .applies(Applies::AtStart)
            .field<&Scenario::seed>(),
    };
}

Setting kernelRow() {
    std::vector<std::string> names;
    for (const KnownKernel& kernel : kernelCatalog().kernels) {
        if (kernel.isInAll) {
            names.push_back(kernel.name);
        }
    }
    return SettingBuilder(keys::machineKernel, "kernel",
                          "Any release as uname -r prints it, or one of the regression's three commits; "
                          "see 'list --kernels'")
        .oneOf(names)
        .custom([](const Setting&, const Scenario& scenario, std::size_t) { return scenario.machine.kernel; },
                [](const Setting&, Scenario& scenario, std::size_t, std::string_view text) {
                    scenario.machine.kernel = resolveKernel(text).name;
                });
}

Setting platformRow() {
    std::vector<std::string> names;
    for (const Platform& platform : platforms()) {
        names.push_back(platform.name);
    }
    return SettingBuilder(keys::machinePlatform, "platform",
                          "The kind of machine: its memory map, devices and costs")
        .oneOf(names)
        .custom(
            [](const Setting&, const Scenario& scenario, std::size_t) { return scenario.machine.platform; },
            [](const Setting&, Scenario& scenario, std::size_t, std::string_view text) {
                scenario.machine.platform =
                    (isPlatformText(text) ? adoptPlatform(text, "the platform's text") : findPlatform(text))
                        .name;
            });
}

/// Ends a row that is one part of the command line's swiotlb= option.
template <typename Read, typename Write>
Setting swiotlbPart(SettingBuilder builder, Read read, Write write) {
    return builder.rewritesAnother().custom(
        [read](const Setting& row, const Scenario& scenario, std::size_t) {
            return read(row, swiotlbChoiceOf(scenario.machine));
        },
        [write](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
            SwiotlbChoice choice = swiotlbChoiceOf(scenario.machine);
            write(row, choice, text);
            const bool hasAreas = resolveKernel(scenario.machine.kernel).hasAreas;
            findSetting(keys::machineCmdline)
                .write(scenario, 0, withSwiotlb(scenario.machine.cmdline, choice, hasAreas));
        });
}

Rows machineRows() {
    return {
        kernelRow(),
        platformRow(),
        SettingBuilder(keys::machineCpus, "CPUs", "Tasks are dealt out to the CPUs in turn")
            .takes(SettingType::Count, 1, 1024)
            .field<&Scenario::machine, &MachineConfig::cpus>(),
        SettingBuilder(keys::machineMemory, "memory", "The guest's RAM; buffers come from its top")
            .size(128_MiB, 65536_GiB)
            .field<&Scenario::machine, &MachineConfig::memory>(),
        SettingBuilder(keys::machineCmdline, "command line", "The kernel's command line")
            .takes(SettingType::Text, 0, 8192)
            .field<&Scenario::machine, &MachineConfig::cmdline>(),
        swiotlbPart(
            SettingBuilder(keys::machinePool, "pool",
                           "The pool's size in bytes, written to the command line as slots")
                .size(slotSize, 16_GiB)
                .orAuto(),
            [](const Setting& row, const SwiotlbChoice& choice) {
                return spellNumber(row, choice.slotCount
                                            ? std::optional{(slotSize * *choice.slotCount).count()}
                                            : std::nullopt);
            },
            [](const Setting& row, SwiotlbChoice& choice, std::string_view text) {
                const auto size = parseNumber(row, text);
                choice.slotCount = size ? std::optional{slotsFor(Bytes{*size})} : std::nullopt;
            }),
        swiotlbPart(
            SettingBuilder(keys::machineAreas, "areas",
                           "Parts of the pool with a lock each (" +
                               firstReleaseWith(&KernelBehaviour::hasAreas) +
                               " and later), written to the command line")
                .takes(SettingType::Count, 1, 8192)
                .orAuto(),
            [](const Setting& row, const SwiotlbChoice& choice) { return spellNumber(row, choice.areas); },
            [](const Setting& row, SwiotlbChoice& choice, std::string_view text) {
                choice.areas = parseNumber(row, text);
            }),
        swiotlbPart(
            SettingBuilder(
                keys::machineSwiotlb, "swiotlb",
                "force bounces every mapping and noforce forbids a pool; written to the command line")
                .oneOf({"default", "force", "noforce"})
                .applies(Applies::NextRequest),
            [](const Setting& row, const SwiotlbChoice& choice) {
                return row.choices.at(static_cast<std::size_t>(choice.mode));
            },
            [](const Setting& row, SwiotlbChoice& choice, std::string_view text) {
                choice.mode = static_cast<ForceMode>(parseChoice(row, text));
            }),
        SettingBuilder(keys::machineDynamic, "dynamic pool",
                       "CONFIG_SWIOTLB_DYNAMIC (" + firstReleaseWith(&KernelBehaviour::canGrowPool) +
                           " and later): the pool grows when a search fails")
            .takes(SettingType::Boolean)
            .field<&Scenario::machine, &MachineConfig::dynamic>(),
    };
}

Rows initRows() {
    const auto flag = [](const char* key, const char* label, const char* help) {
        return SettingBuilder(key, label, help).takes(SettingType::Boolean).orAuto();
    };
    return {
        flag(keys::initAddressingLimit, "addressing_limit",
             "Some device may not reach all of memory, so make a pool")
            .field<&Scenario::init, &InitOverrides::addressingLimit>(),
        flag(keys::initForce, "SWIOTLB_FORCE", "Bounce every mapping, if there is a pool")
            .applies(Applies::NextRequest)
            .field<&Scenario::init, &InitOverrides::force>(),
        flag(keys::initAny, "SWIOTLB_ANY",
             "Let the pool lie above the platform's low limit, which is 4 GiB on x86")
            .field<&Scenario::init, &InitOverrides::any>(),
        flag(keys::initVerbose, "SWIOTLB_VERBOSE", "Log the pool's range when it is made")
            .field<&Scenario::init, &InitOverrides::verbose>(),
        flag(keys::initLate, "late init",
             "Make the pool after boot, from the page allocator: 4 MiB at most, and no flags")
            .field<&Scenario::init, &InitOverrides::late>(),
        SettingBuilder(keys::runLoop, "loop",
                       "Repeat the workloads; the clock goes on, and each change fires once")
            .takes(SettingType::Boolean)
            .applies(Applies::AtStart)
            .field<&Scenario::loop>(),
        SettingBuilder(keys::runUntil, "until", "End the run at this time")
            .time(Nanoseconds{0}, latestTime)
            .orAuto()
            .applies(Applies::AtStart)
            .field<&Scenario::until>(),
    };
}

MountOptions mountOptionsOf(const Scenario& scenario) {
    return parseMountOptions(scenario.mount.options, resolveKernel(scenario.machine.kernel));
}

Rows mountRows() {
    return {
        mountTypeRow(),
        SettingBuilder(keys::mountOptions, "mount options", "The 9p mount's options, as mount prints them")
            .takes(SettingType::Text, 0, 4096)
            .custom(
                [](const Setting&, const Scenario& scenario, std::size_t) { return scenario.mount.options; },
                [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                    parseMountOptions(text, resolveKernel(scenario.machine.kernel));
                    scenario.mount.options = parseText(row, text);
                }),
        SettingBuilder(keys::mountMsize, "msize",
                       "The largest 9p message (4 KiB to 500 KiB works), written to the mount options")
            .size(1_B, 1_GiB)
            .rewritesAnother()
            .custom([](const Setting& row, const Scenario& scenario,
                       std::size_t) { return spellNumber(row, mountOptionsOf(scenario).msize.count()); },
                    [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                        scenario.mount.options = withMountOption(
                            scenario.mount.options, "msize", std::to_string(parseNumber(row, text).value()));
                    }),
        SettingBuilder(keys::mountCache, "cache",
                       "What the 9p client may cache, written to the mount options")
            .oneOf({"none", "mmap", "loose", "readahead", "fscache"})
            .rewritesAnother()
            .custom([](const Setting&, const Scenario& scenario,
                       std::size_t) { return nameOf(mountOptionsOf(scenario).cache); },
                    [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                        scenario.mount.options = withMountOption(scenario.mount.options, "cache",
                                                                 row.choices.at(parseChoice(row, text)));
                    }),
        mountDeviceRow(),
        SettingBuilder(keys::mountDmaBits, "mount's DMA bits", "Address bits that the mount's device can use")
            .takes(SettingType::Count, 24, 64)
            .orAuto()
            .field<&Scenario::mount, &MountConfig::dmaBits>(),
        SettingBuilder(keys::mountAccessPlatform, "ACCESS_PLATFORM",
                       "Without this feature virtio bypasses the DMA layer and never bounces")
            .takes(SettingType::Boolean)
            .orAuto()
            .field<&Scenario::mount, &MountConfig::accessPlatform>(),
        mountLeakRow(),
        SettingBuilder(keys::hostApertureCache, "aperture cache",
                       "What if the host kept this many apertures open? WSL2 keeps none")
            .takes(SettingType::Count, 0, 65'536)
            .applies(Applies::NextRequest)
            .field<&Scenario::apertureCache>(),
    };
}

Setting costRow(const CostDefinition& cost) {
    const std::string name(cost.name);
    const SettingType type = cost.unit == CostUnit::Time
                                 ? SettingType::Time
                                 : (cost.unit == CostUnit::Count ? SettingType::Count : SettingType::Size);
    const bool countsThreads = cost.cost == Cost::HostThreads || cost.cost == Cost::DiskThreads;
    return SettingBuilder(keyOf(cost.cost), name, std::string(cost.help))
        .takes(type, static_cast<std::uint64_t>(cost.minimum), static_cast<std::uint64_t>(cost.maximum))
        .orAuto()
        .applies(countsThreads ? Applies::Restart : Applies::NextRequest)
        .custom(
            [name](const Setting& row, const Scenario& scenario, std::size_t) {
                return spellNumber(row, scenario.costs.contains(name)
                                            ? std::optional<std::uint64_t>{scenario.costs.at(name)}
                                            : std::nullopt);
            },
            [name](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                if (const auto number = parseNumber(row, text)) {
                    scenario.costs[name] = static_cast<std::int64_t>(*number);
                } else {
                    scenario.costs.erase(name);
                }
            });
}

} // namespace

std::string keyOf(Cost cost) {
    return keys::costsPrefix +
           std::string(std::ranges::find(costDefinitions(), cost, &CostDefinition::cost)->name);
}

std::span<const Setting> allSettings() {
    static const Rows table = [] {
        Rows rows;
        for (const Rows& group : {generalRows(), machineRows(), hardwareRows(), initRows(), patchRows(),
                                  mountRows(), mountAttachmentRows(), workloadRows()}) {
            rows.insert(rows.end(), group.begin(), group.end());
        }
        for (const CostDefinition& cost : costDefinitions()) {
            rows.push_back(costRow(cost));
        }
        return rows;
    }();
    return table;
}

} // namespace bouncescope
