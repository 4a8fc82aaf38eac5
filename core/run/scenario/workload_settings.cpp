#include "core/run/scenario/workload_settings.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/machine/devices/device_kind.h"
#include "core/run/scenario/hardware_settings.h"
#include "core/run/scenario/setting_keys.h"

#include <algorithm>

namespace bouncescope {
namespace {

constexpr const char* leakHelp =
    "A faulty driver forgets this share of its unmaps, and their slots stay taken";

std::vector<std::string>
workloadKindsWhere(const std::function<bool(const DeviceKind&, const WorkloadKind&)>& holds) {
    std::vector<std::string> names;
    for (const DeviceKind* device : deviceKinds()) {
        for (const WorkloadKind& workload : device->workloads) {
            if (holds(*device, workload) && std::ranges::find(names, workload.name) == names.end()) {
                names.emplace_back(workload.name);
            }
        }
    }
    return names;
}

/// Each once, in an order that agrees with every kind's own.
std::vector<const ParameterDefinition*> allParameters() {
    std::vector<const ParameterDefinition*> all;
    for (const DeviceKind* device : deviceKinds()) {
        for (const WorkloadKind& workload : device->workloads) {
            const auto& own = workload.parameters;
            for (auto parameter = own.begin(); parameter != own.end(); ++parameter) {
                if (std::ranges::find(all, *parameter) == all.end()) {
                    all.insert(std::find_first_of(all.begin(), all.end(), parameter, own.end()), *parameter);
                }
            }
        }
    }
    return all;
}

SettingBuilder workloadRow(std::string_view name, std::string_view help,
                           const std::vector<std::string>& kinds) {
    return SettingBuilder(keys::workloadPrefix + std::string(name), std::string(name), std::string(help))
        .readBy(kinds);
}

Setting parameterRow(const ParameterDefinition* parameter) {
    const auto readers = workloadKindsWhere([&](const DeviceKind&, const WorkloadKind& workload) {
        return std::ranges::count(workload.parameters, parameter) > 0;
    });
    return workloadRow(parameter->name, parameter->help, readers)
        .takes(parameter->type, parameter->minimum, parameter->maximum)
        .orAuto(parameter->allowsAuto)
        .custom(
            [parameter](const Setting& row, const Scenario& scenario, std::size_t workload) {
                const std::uint64_t number = scenario.workloads.at(workload).number(*parameter);
                return spellNumber(row, row.allowsAuto && number == 0 ? std::nullopt : std::optional{number});
            },
            [parameter](const Setting& row, Scenario& scenario, std::size_t workload, std::string_view text) {
                scenario.workloads.at(workload).setNumber(*parameter, parseNumber(row, text).value_or(0));
            });
}

/// Ends a row that holds a device's name, which `nameIn` finds in a scenario.
Setting deviceNameRow(SettingBuilder builder, auto nameIn) {
    constexpr std::uint64_t longestName = 40;
    return builder.takes(SettingType::Text, 0, longestName)
        .orAuto()
        .custom(
            [nameIn](const Setting&, const Scenario& scenario, std::size_t workload) {
                const std::string& name = nameIn(scenario, workload);
                return name.empty() ? std::string("auto") : name;
            },
            [nameIn](const Setting& row, Scenario& scenario, std::size_t workload, std::string_view text) {
                const std::string name = parseText(row, trimmed(text));
                if (name.find_first_of("\t\n\r") != std::string::npos) {
                    throw InputError("a device's name must be one line, without tabs");
                }
                nameIn(scenario, workload) = lowered(name) == "auto" ? "" : name;
            });
}

} // namespace

std::vector<Setting> workloadRows() {
    const auto all = workloadKindsWhere([](const DeviceKind&, const WorkloadKind&) { return true; });
    const auto withOwnDevice =
        workloadKindsWhere([](const DeviceKind& device, const WorkloadKind&) { return !device.usesMount; });

    std::vector<Setting> rows{
        SettingBuilder(keys::workloadKind, "workload", "What the tasks do")
            .readBy(all)
            .oneOf(all)
            .custom([](const Setting&, const Scenario& scenario,
                       std::size_t workload) { return scenario.workloads.at(workload).kind; },
                    [](const Setting& row, Scenario& scenario, std::size_t workload, std::string_view text) {
                        changeKind(scenario.workloads.at(workload), row.choices.at(parseChoice(row, text)));
                    })};
    const auto addParameters = [&rows](bool details) {
        for (const ParameterDefinition* parameter : allParameters()) {
            if (parameter->isDetail == details) {
                rows.push_back(parameterRow(parameter));
            }
        }
    };
    addParameters(false);
    rows.push_back(workloadRow("tasks", "Copies of the workload that run at once", all)
                       .takes(SettingType::Count, 1, 4096)
                       .workloadField<&WorkloadSpec::tasks>());
    addParameters(true);
    rows.push_back(workloadRow("dma_bits", "Address bits that the device can use", withOwnDevice)
                       .takes(SettingType::Count, 24, 64)
                       .orAuto()
                       .workloadField<&WorkloadSpec::dmaBits>());
    rows.push_back(deviceNameRow(
        workloadRow("device", "The device's name; workloads that give the same name share one device",
                    withOwnDevice),
        [](auto& scenario, std::size_t workload) -> auto& {
            return scenario.workloads.at(workload).device;
        }));
    rows.push_back(workloadRow("leak_percent", leakHelp, withOwnDevice)
                       .takes(SettingType::Count, 0, 100)
                       .rare()
                       .applies(Applies::NextRequest)
                       .workloadField<&WorkloadSpec::leakPercent>());
    std::ranges::move(workloadAttachmentRows(withOwnDevice), std::back_inserter(rows));
    return rows;
}

Setting mountLeakRow() {
    return SettingBuilder(keys::mountLeakPercent, "mount's leak_percent", leakHelp)
        .takes(SettingType::Count, 0, 100)
        .rare()
        .applies(Applies::NextRequest)
        .field<&Scenario::mount, &MountConfig::leakPercent>();
}

Setting mountTypeRow() {
    std::vector<std::string> types;
    for (const DeviceKind* device : deviceKinds()) {
        if (device->usesMount) {
            types.emplace_back(device->mountType);
        }
    }
    return SettingBuilder(keys::mountType, "mount",
                          "The protocol of the shared folder that the file workloads use")
        .oneOf(types)
        .rare()
        .custom([](const Setting&, const Scenario& scenario, std::size_t) { return scenario.mount.type; },
                [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                    scenario.mount.type = row.choices.at(parseChoice(row, text));
                });
}

Setting mountDeviceRow() {
    return deviceNameRow(
        SettingBuilder(keys::mountDevice, "mount's device", "The name of the device that carries the mount"),
        [](auto& scenario, std::size_t) -> auto& { return scenario.mount.device; });
}

} // namespace bouncescope
