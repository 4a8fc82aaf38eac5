#include "core/run/scenario/hardware_settings.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/run/scenario/devices.h"
#include "core/run/scenario/setting_builder.h"
#include "core/run/scenario/setting_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

constexpr const char* untrustedHelp =
    "As on Thunderbolt: behind an IOMMU, the device bounces whatever is not whole pages";
constexpr const char* restrictedHelp = "The device uses the restricted pool; auto is true where there is one";

SettingBuilder switchRow(const char* key, const char* label, const char* help) {
    return SettingBuilder(key, label, help).takes(SettingType::Boolean).orAuto();
}

Setting pageSizeRow() {
    return SettingBuilder(keys::machinePageSize, "page size", "The kernel's page, which arm64 lets it choose")
        .oneOf({"4 KiB", "16 KiB", "64 KiB"})
        .orAuto()
        .custom(
            [](const Setting&, const Scenario& scenario, std::size_t) {
                const std::optional<Bytes> size = scenario.machine.hardware.pageSize;
                return size ? fmt::format("{} KiB", *size / 1_KiB) : "auto";
            },
            [](const Setting&, Scenario& scenario, std::size_t, std::string_view text) {
                scenario.machine.hardware.pageSize =
                    lowered(trimmed(text)) == "auto" ? std::nullopt : std::optional{parsePageSize(text)};
            });
}

Setting iommuRow() {
    static constexpr std::array<std::optional<IommuMode>, 4> modes{
        std::nullopt, IommuMode::Off, IommuMode::Translated, IommuMode::Passthrough};
    return SettingBuilder(keys::machineIommu, "IOMMU",
                          "Whether one translates the devices' addresses; auto follows the platform and the "
                          "command line")
        .oneOf({"auto", "off", "translated", "passthrough"})
        .rare()
        .applies(Applies::NextRequest)
        .custom(
            [](const Setting& row, const Scenario& scenario, std::size_t) {
                const auto* const mode = std::ranges::find(modes, scenario.machine.hardware.iommu);
                return row.choices.at(static_cast<std::size_t>(mode - modes.begin()));
            },
            [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                scenario.machine.hardware.iommu = modes.at(parseChoice(row, text));
            });
}

/// Why the platform lacks the part that a setting is about. `key` has no workload's number.
std::string whyPartIsMissing(const Platform& platform, const BootOutcome& boot, std::string_view key) {
    if (!platform.hasDeviceTree()) {
        if (key == keys::machinePageSize) {
            return "Only an arm64 kernel can choose the size of its pages.";
        }
        if (key == keys::machineCoherent) {
            return "On x86 every device is coherent.";
        }
        if (key == keys::machineRestrictedPool) {
            return "Restricted pools come from a device tree, and this platform has none.";
        }
    }
    if (key == keys::machineScatteredPercent && !boot.hardware.xen) {
        return "Only a Xen PV guest has machine pages that differ from its own.";
    }
    if (key == keys::machineIommu && !platform.canHaveIommu()) {
        return boot.hardware.xen ? "Under Xen the IOMMU is the hypervisor's, and does not spare a bounce."
                                 : "The host cannot use this guest's private memory, with or without one.";
    }
    if (key.ends_with(".untrusted") && boot.hardware.iommu == IommuMode::Off) {
        return "Without an IOMMU, nothing keeps an untrusted device out.";
    }
    return key.ends_with(".restricted") && !boot.hasRestrictedPool() ? "There is no restricted pool." : "";
}

/// The devices that a setting bears on.
std::vector<DmaDevice> devicesMeantBy(const Scenario& settings, const BootOutcome& boot,
                                      std::string_view key) {
    const Setting& setting = findSetting(key);
    const auto parts = split(key, '.');
    const auto number = parts.size() == 3 ? tryCount(parts[1]) : std::nullopt;
    std::vector<DmaDevice> devices;
    std::uint64_t nth = 0;
    for (WorkloadPlan& plan : planWorkloads(settings, boot)) {
        ++nth;
        if (setting.isPerWorkload() ? setting.isReadBy(plan.spec.kind) && number.value_or(nth) == nth
                                    : plan.kind->usesMount || !key.starts_with(keys::mountPrefix)) {
            devices.push_back(std::move(plan.device));
        }
    }
    return devices;
}

std::string whyPathsIgnore(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
    const bool forces = key == keys::initForce;
    const bool shapesPool = key == keys::machinePool || key == keys::machineAreas ||
                            key == keys::machineDynamic || key == keys::machineSwiotlb ||
                            key == keys::patchPoolPerDevice;
    const bool limitsReach = key == keys::machineBusLimit || key.ends_with(".dma_bits");
    const bool choosesPath =
        key == keys::machineIommu || key == keys::machineCoherent || key.ends_with(".untrusted");
    const bool hasOtherPaths = boot.hasRestrictedPool() || boot.hardware.iommu != IommuMode::Off;
    if (!hasOtherPaths || !(forces || shapesPool || limitsReach || choosesPath)) {
        return {};
    }
    const std::vector<DmaDevice> devices = devicesMeantBy(settings, boot, key);
    const auto all = [&devices](const auto& holds) {
        return !devices.empty() && std::ranges::all_of(devices, holds);
    };
    if (!limitsReach && all(&DmaDevice::takes<RestrictedPath>)) {
        return choosesPath ? "A restricted pool takes every mapping of its devices anyway."
                           : "It bears only on the default pool, and every device has the restricted one.";
    }
    if (choosesPath || !all(&DmaDevice::takes<IommuPath>)) {
        return {};
    }
    if (limitsReach) {
        return "The IOMMU gives every buffer an address in the device's reach.";
    }
    return forces || std::ranges::none_of(devices, &DmaDevice::routesByShape)
               ? "Behind an IOMMU only untrusted devices and the kmalloc rule bounce, forced or not."
               : "";
}

} // namespace

std::vector<Setting> hardwareRows() {
    return {
        pageSizeRow(),
        switchRow(
            keys::machineCoherent, "coherent",
            "Devices see the CPU's caches. If not, small buffers that they write bounce (the kmalloc rule)")
            .applies(Applies::NextRequest)
            .field<&Scenario::machine, &MachineConfig::hardware, &HardwareChoices::coherent>(),
        SettingBuilder(keys::machineBusLimit, "bus limit",
                       "Every bus reaches only the memory below this address; arm64 puts the pool there too")
            .size(16_MiB, 65536_GiB)
            .orAuto()
            .applies(Applies::NextRequest)
            .field<&Scenario::machine, &MachineConfig::hardware, &HardwareChoices::busLimit>(),
        iommuRow(),
        SettingBuilder(keys::machineRestrictedPool, "restricted pool",
                       "The size of a pool that the device tree reserves beside the default one; 0 for none")
            .size(0_B, 2_GiB)
            .orAuto()
            .field<&Scenario::machine, &MachineConfig::hardware, &HardwareChoices::restrictedPool>(),
        SettingBuilder(keys::machineScatteredPercent, "scattered pages, %",
                       "Under Xen, the share of pages that lie apart from their neighbours in machine memory")
            .takes(SettingType::Count, 0, 100)
            .orAuto()
            .applies(Applies::NextRequest)
            .field<&Scenario::machine, &MachineConfig::hardware, &HardwareChoices::scatteredPercent>(),
    };
}

std::vector<Setting> mountAttachmentRows() {
    return {switchRow(keys::mountUntrusted, "mount untrusted", untrustedHelp)
                .applies(Applies::NextRequest)
                .field<&Scenario::mount, &MountConfig::untrusted>(),
            switchRow(keys::mountRestricted, "mount restricted", restrictedHelp)
                .field<&Scenario::mount, &MountConfig::restricted>()};
}

std::vector<Setting> workloadAttachmentRows(const std::vector<std::string>& kinds) {
    return {switchRow(keys::workloadUntrusted, "untrusted", untrustedHelp)
                .readBy(kinds)
                .applies(Applies::NextRequest)
                .workloadField<&WorkloadSpec::untrusted>(),
            switchRow(keys::workloadRestricted, "restricted", restrictedHelp)
                .readBy(kinds)
                .workloadField<&WorkloadSpec::restricted>()};
}

bool machineHasPartFor(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
    return whyPartIsMissing(findPlatform(settings.machine.platform), boot, key).empty();
}

std::string whyHardwareIgnores(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
    if (std::string why = whyPartIsMissing(findPlatform(settings.machine.platform), boot, key);
        !why.empty()) {
        return why;
    }
    if (boot.hardware.xen && key == keys::machineDynamic) {
        return "Under Xen the pool never grows.";
    }
    if (boot.hardware.xen && key == keys::mountAccessPlatform) {
        return "Under Xen, virtio always uses the DMA layer.";
    }
    if (key == keys::machineRestrictedPool && !resolveKernel(settings.machine.kernel).hasRestrictedPools) {
        return fmt::format("Restricted pools came with {}.",
                           firstReleaseWith(&KernelBehaviour::hasRestrictedPools));
    }
    if (key == keys::machineCoherent && !boot.hardware.sharesCacheLines) {
        return resolveKernel(settings.machine.kernel).bouncesSmallBuffers
                   ? "Without a pool, kmalloc gives every buffer whole cache lines."
                   : fmt::format("The kmalloc rule came with {}.",
                                 firstReleaseWith(&KernelBehaviour::bouncesSmallBuffers));
    }
    return whyPathsIgnore(settings, boot, key);
}

} // namespace bouncescope
