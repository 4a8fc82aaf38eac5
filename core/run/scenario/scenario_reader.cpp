#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/machine/platform/user_platforms.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/setting_value.h"
#include "core/run/scenario/toml_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace bouncescope {
namespace {

/// Runs `action` on an entry's value, and gives any error the entry's line.
template <typename Action>
void withEntry(const TomlInput& input, const TomlInput::Entry& entry, Action action) {
    if (entry.node->is_array_of_tables()) {
        const std::array<std::string, 2> tables{"workload", "change"};
        input.fail(*entry.node, fmt::format("unknown list of tables {}{}", inQuotes(entry.key),
                                            suggestion(entry.key, tables)));
    }
    const Assignment assignment = input.assignmentOf(entry);
    try {
        action(assignment);
    } catch (const InputError& error) {
        input.fail(*entry.node, error.what());
    }
}

void readPlainSettings(const TomlInput& input, Scenario& scenario) {
    auto entries = input.entries(input.root());
    std::erase_if(entries, [](const TomlInput::Entry& entry) {
        const std::string_view table = split(entry.key, '.').front();
        return entry.key == "format" || table == "workload" || table == "change";
    });
    // Keys that rewrite the command line or the mount options go last, wherever they stand.
    for (const bool rewriting : {false, true}) {
        for (const TomlInput::Entry& entry : entries) {
            withEntry(input, entry, [&](const Assignment& assignment) {
                if (findSetting(assignment.key).rewritesAnother == rewriting) {
                    applySetting(scenario, assignment);
                }
            });
        }
    }
}

WorkloadSpec readWorkload(const TomlInput& input, const toml::table& table) {
    auto entries = input.entries(table, keys::workloadPrefix);
    std::ranges::stable_partition(
        entries, [](const TomlInput::Entry& entry) { return entry.key == keys::workloadKind; });
    Scenario holder;
    for (const TomlInput::Entry& entry : entries) {
        withEntry(input, entry, [&](const Assignment& assignment) { applySetting(holder, assignment); });
    }
    if (!table.contains("kind")) {
        input.fail(table, "a workload needs a kind: " + describeValues(findSetting(keys::workloadKind)));
    }
    return holder.workloads.front();
}

Change readChange(const TomlInput& input, const toml::table& table, Scenario settings) {
    Change change;
    for (const TomlInput::Entry& entry : input.entries(table)) {
        withEntry(input, entry, [&](Assignment assignment) {
            if (assignment.key == "at") {
                Setting time = findSetting(keys::runUntil);
                time.allowsAuto = false;
                change.at = Nanoseconds{parseNumber(time, assignment.value).value()};
                return;
            }
            if (!assignment.key.starts_with("set.")) {
                throw InputError(
                    fmt::format("unknown key {}; a change has \"at\" and \"set\"", inQuotes(assignment.key)));
            }
            assignment.key.erase(0, assignment.key.find('.') + 1);
            if (findSetting(assignment.key).applies == Applies::AtStart) {
                throw InputError(assignment.key + " cannot change during a run");
            }
            applyTimedSetting(settings, assignment);
            if (assignment.key == keys::machinePlatform && isPlatformText(assignment.value)) {
                assignment.value = settings.machine.platform;
            }
            change.set.push_back(std::move(assignment));
        });
    }
    if (!table.contains("at") || change.set.empty()) {
        input.fail(table, "a change needs both at = \"TIME\" and set = { \"KEY\" = VALUE }");
    }
    return change;
}

} // namespace

Scenario parseScenario(std::string_view toml, const std::string& fileName) {
    const TomlInput input(toml, fileName);
    input.checkFormat(scenarioFormat);
    Scenario scenario;
    readPlainSettings(input, scenario);
    if (const auto tables = input.tables(input.root(), "workload", mostWorkloads); !tables.empty()) {
        scenario.workloads.clear();
        for (const toml::table* table : tables) {
            scenario.workloads.push_back(readWorkload(input, *table));
        }
    }
    std::vector<Change> changes;
    for (const toml::table* table : input.tables(input.root(), "change", mostChanges)) {
        changes.push_back(readChange(input, *table, scenario));
    }
    std::ranges::stable_sort(changes, {}, &Change::at);
    scenario.changes = std::move(changes);
    return scenario;
}

std::vector<std::string> builtInScenarioNames() {
    auto names = resourceNames("scenarios");
    std::ranges::stable_partition(names, [](const std::string& name) { return name.starts_with("wsl2-"); });
    return names;
}

Scenario loadScenario(const std::string& nameOrPath) {
    if (const auto builtIn = findResource("scenarios/" + nameOrPath + ".toml")) {
        return parseScenario(*builtIn, nameOrPath);
    }
    std::error_code unreadable;
    const bool looksLikeAName = nameOrPath != "-" && nameOrPath.find_first_of("./") == std::string::npos;
    if (looksLikeAName && !std::filesystem::exists(nameOrPath, unreadable)) {
        throw InputError(
            fmt::format("{} is neither a file nor a built-in scenario (see 'bouncescope list'){}",
                        inQuotes(nameOrPath), suggestion(nameOrPath, builtInScenarioNames())));
    }
    InputFile file(nameOrPath, largestScenarioFile);
    return parseScenario(file.readAll(), file.name());
}

} // namespace bouncescope
