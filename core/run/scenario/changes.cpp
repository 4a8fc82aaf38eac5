#include "core/run/scenario/changes.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/run/scenario/setting_value.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace bouncescope {
namespace {

Scenario withoutChanges(Scenario scenario) {
    scenario.changes.clear();
    return scenario;
}

void insertChange(std::vector<Change>& changes, Change change) {
    const auto place = std::ranges::upper_bound(changes, change.at, {}, &Change::at);
    changes.insert(place, std::move(change));
}

} // namespace

Scenario settingsAt(const Scenario& scenario, Nanoseconds time) {
    Scenario settings = withoutChanges(scenario);
    for (const Change& change : scenario.changes) {
        if (change.at > time) {
            break;
        }
        for (const Assignment& assignment : change.set) {
            applyTimedSetting(settings, assignment);
        }
    }
    return settings;
}

std::size_t changesPassed(const Scenario& scenario, Nanoseconds time) {
    return std::ranges::upper_bound(scenario.changes, time, {}, &Change::at) - scenario.changes.begin();
}

void addChange(Scenario& scenario, Nanoseconds at, const Assignment& assignment) {
    Scenario tried = settingsAt(scenario, at);
    applyTimedSetting(tried, assignment);
    auto& changes = scenario.changes;
    const auto after = std::ranges::upper_bound(changes, at, {}, &Change::at);
    const bool joins = after != changes.begin() && std::prev(after)->at == at;
    if (findSetting(assignment.key).applies == Applies::AtStart || (at <= Nanoseconds{0} && !joins)) {
        applyTimedSetting(scenario, assignment);
        forgetUnreadSettings(scenario);
    } else if (joins) {
        auto& set = std::prev(after)->set;
        std::erase_if(set, [&](const Assignment& earlier) { return earlier.key == assignment.key; });
        set.push_back(assignment);
    } else if (changes.size() < mostChanges) {
        insertChange(changes, {at, {assignment}});
    } else {
        throw InputError(fmt::format("an experiment holds at most {}", formatCountOf(mostChanges, "change")));
    }
}

void moveChange(Scenario& scenario, std::size_t index, Nanoseconds to) {
    Change moved = scenario.changes.at(index);
    moved.at = std::clamp(to, Nanoseconds{0}, latestTime);
    removeChange(scenario, index);
    insertChange(scenario.changes, std::move(moved));
}

void removeChange(Scenario& scenario, std::size_t index) {
    if (index < scenario.changes.size()) {
        scenario.changes.erase(scenario.changes.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

Nanoseconds firstDivergence(const Scenario& a, const Scenario& b) {
    Scenario renamed = withoutChanges(b);
    renamed.title = a.title;
    renamed.description = a.description;
    renamed.until = a.until;
    if (renamed != withoutChanges(a)) {
        return Nanoseconds{0};
    }
    const auto [inA, inB] = std::ranges::mismatch(a.changes, b.changes);
    return std::min(
        {inA != a.changes.end() ? inA->at : never, inB != b.changes.end() ? inB->at : never,
         a.until == b.until ? never : std::min(a.until.value_or(never), b.until.value_or(never))});
}

std::string labelOf(const Assignment& assignment) {
    const Setting& setting = findSetting(assignment.key);
    switch (setting.type) {
    case SettingType::Text:
        return setting.label + " edited";
    case SettingType::Choice:
        return fmt::format("{} → {}", setting.label, assignment.value);
    default:
        break;
    }
    const auto number = parseNumber(setting, assignment.value);
    if (setting.type == SettingType::Boolean && number) {
        return setting.label + (*number != 0 ? " on" : " off");
    }
    return fmt::format("{} → {}", setting.label, spellNumber(setting, number));
}

std::string labelOf(const Change& change) {
    std::vector<std::string> labels;
    labels.reserve(change.set.size());
    for (const Assignment& assignment : change.set) {
        labels.push_back(labelOf(assignment));
    }
    return fmt::format("{}", fmt::join(labels, ", "));
}

} // namespace bouncescope
