#include "core/run/scenario/settings.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"
#include "core/machine/devices/device_kind.h"
#include "core/run/scenario/setting_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace bouncescope {
namespace {

struct ParsedKey {
    const Setting& setting;
    std::optional<std::uint64_t> workloadNumber;
};

ParsedKey parseKey(std::string_view key) {
    const auto parts = split(key, '.');
    const auto number = parts.size() == 3 && parts[0] == "workload" ? tryCount(parts[1]) : std::nullopt;
    const std::string plain = number ? keys::workloadPrefix + std::string(parts[2]) : std::string(key);
    const auto found = std::ranges::find(allSettings(), plain, &Setting::key);
    if (found != allSettings().end()) {
        return {*found, number};
    }
    std::vector<std::string> keys;
    for (const Setting& setting : allSettings()) {
        keys.push_back(setting.key);
    }
    throw InputError(fmt::format("unknown key {}{}", inQuotes(key), suggestion(plain, keys)));
}

/// The workloads that a key means and that read its setting.
std::vector<std::size_t> readersOf(const Scenario& scenario, const ParsedKey& key) {
    if (!key.setting.isPerWorkload()) {
        return {0};
    }
    const std::size_t count = scenario.workloads.size();
    if (key.workloadNumber && (*key.workloadNumber == 0 || *key.workloadNumber > count)) {
        throw InputError(
            fmt::format("there is no workload {}; they count from 1 to {}", *key.workloadNumber, count));
    }
    std::vector<std::size_t> readers;
    for (std::size_t i = 0; i < count; ++i) {
        if (key.workloadNumber.value_or(i + 1) == i + 1 && key.setting.isReadBy(scenario.workloads[i].kind)) {
            readers.push_back(i);
        }
    }
    return readers;
}

void writeSetting(Scenario& scenario, const Setting& setting, std::size_t workload,
                  const Assignment& assignment) {
    try {
        setting.write(scenario, workload, assignment.value);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", assignment.key, error.what()));
    }
}

} // namespace

bool Setting::isReadBy(std::string_view kind) const {
    return std::ranges::find(kinds, kind) != kinds.end();
}

const Setting& findSetting(std::string_view key) {
    return parseKey(key).setting;
}

std::string readSetting(const Scenario& scenario, std::string_view key) {
    const ParsedKey parsed = parseKey(key);
    const auto readers = readersOf(scenario, parsed);
    return parsed.setting.read(scenario,
                               readers.empty() ? parsed.workloadNumber.value_or(1) - 1 : readers.front());
}

void applySetting(Scenario& scenario, const Assignment& assignment) {
    const ParsedKey key = parseKey(assignment.key);
    if (readersOf(scenario, key).empty()) {
        throw InputError(fmt::format("{} is for workloads of kind {}, not {}", key.setting.key,
                                     fmt::join(key.setting.kinds, ", "),
                                     scenario.workloads.at(key.workloadNumber.value_or(1) - 1).kind));
    }
    applyTimedSetting(scenario, assignment);
    forgetUnreadSettings(scenario);
}

void forgetUnreadSettings(Scenario& scenario) {
    const Scenario defaults;
    for (const Setting& setting : allSettings()) {
        for (std::size_t workload = 0; setting.isPerWorkload() && workload < scenario.workloads.size();
             ++workload) {
            if (!setting.isReadBy(scenario.workloads[workload].kind)) {
                setting.write(scenario, workload, setting.read(defaults, 0));
            }
        }
    }
}

void applyTimedSetting(Scenario& scenario, const Assignment& assignment) {
    const ParsedKey key = parseKey(assignment.key);
    const auto readers = readersOf(scenario, key);
    for (const std::size_t workload : readers) {
        writeSetting(scenario, key.setting, workload, assignment);
    }
    if (readers.empty()) {
        Scenario onlyToCheckTheValue;
        writeSetting(onlyToCheckTheValue, key.setting, 0, assignment);
    }
}

std::string_view whyDriversIgnore(const Scenario& scenario, std::string_view key) {
    const ParsedKey parsed = parseKey(key);
    std::string_view why;
    for (std::size_t index = 0; index < scenario.workloads.size(); ++index) {
        const WorkloadSpec& workload = scenario.workloads[index];
        const DeviceKind& device = deviceKindOf(workload, scenario.mount);
        const bool reads = parsed.setting.isPerWorkload()
                               ? parsed.setting.isReadBy(workload.kind) &&
                                     parsed.workloadNumber.value_or(index + 1) == index + 1
                               : device.usesMount;
        if (!reads) {
            continue;
        }
        const auto ignored = device.ignoredSettings.find(parsed.setting.key);
        if (ignored == device.ignoredSettings.end()) {
            return {};
        }
        why = ignored->second;
    }
    return why;
}

Assignment parseAssignment(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw InputError(fmt::format("{} is not of the form KEY=VALUE", inQuotes(text)));
    }
    return {std::string(trimmed(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

std::vector<Assignment> listSettings(const Scenario& scenario) {
    std::vector<Assignment> list;
    for (const Setting& setting : allSettings()) {
        if (setting.rewritesAnother) {
            continue;
        }
        for (const std::size_t workload : readersOf(scenario, {setting, std::nullopt})) {
            std::string key = setting.key;
            if (setting.isPerWorkload() && scenario.workloads.size() > 1) {
                key.insert(key.find('.'), fmt::format(".{}", workload + 1));
            }
            list.push_back({std::move(key), setting.read(scenario, workload)});
        }
    }
    return list;
}

} // namespace bouncescope
