#include "ui/session/editor.h"

#include "core/base/error.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/scenario_end.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"

#include <algorithm>

namespace bouncescope {
namespace {

/// Changes name workloads by number, so those after a removed one must follow it down.
void renumberAfterRemoving(Scenario& scenario, std::size_t removed) {
    const auto prefixOf = [](std::size_t index) {
        return keys::workloadPrefix + std::to_string(index + 1) + ".";
    };
    for (Change& change : scenario.changes) {
        std::erase_if(change.set,
                      [&](const Assignment& each) { return each.key.starts_with(prefixOf(removed)); });
        for (Assignment& assignment : change.set) {
            for (std::size_t index = removed + 1; index <= scenario.workloads.size(); ++index) {
                if (assignment.key.starts_with(prefixOf(index))) {
                    assignment.key.replace(0, prefixOf(index).size(), prefixOf(index - 1));
                    break;
                }
            }
        }
    }
    std::erase_if(scenario.changes, [](const Change& change) { return change.set.empty(); });
}

/// A change without a number would reach a new workload too.
void numberTheOnlyWorkload(Scenario& scenario) {
    const std::string prefix = keys::workloadPrefix;
    for (Change& change : scenario.changes) {
        for (Assignment& assignment : change.set) {
            if (assignment.key.starts_with(prefix) && assignment.key == findSetting(assignment.key).key) {
                assignment.key.insert(prefix.size(), "1.");
            }
        }
    }
}

} // namespace

Editor::Editor(Experiment& experiment, Playback& playback) : experiment_(experiment), playback_(playback) {
    connect(&experiment, &Experiment::opened, this, &Editor::refresh);
    connect(&experiment, &Experiment::edited, this, &Editor::refresh);
    connect(&playback, &Playback::frameChanged, this, [this] {
        if (changesPassed() != passed_) {
            refresh();
        }
    });
}

bool Editor::apply(const Assignment& assignment) {
    // A change at the end of a finished run would have nothing to act on.
    const bool replays = playback_.atEnd();
    const Nanoseconds at = replays ? Nanoseconds{0} : playback_.playhead();
    const RunSource before = experiment_.source();
    const bool accepted = attempt([&](Scenario& scenario) {
        Scenario edited = scenario;
        addChange(edited, at, assignment);
        if (settingsAt(edited, at) != settingsAt(scenario, at)) {
            scenario = std::move(edited);
        }
        return QString::fromStdString(labelOf(assignment));
    });
    if (experiment_.source() != before) {
        if (replays) {
            playback_.seek(at);
            playback_.play();
            refresh();
        }
        emit applied(assignment, at);
    }
    return accepted;
}

bool Editor::moveMarker(std::size_t index, Nanoseconds to) {
    return attempt([&](Scenario& scenario) {
        if (index < scenario.changes.size()) {
            moveChange(scenario, index, to);
        }
        return tr("moving a change");
    });
}

bool Editor::removeMarker(std::size_t index) {
    return attempt([&](Scenario& scenario) {
        if (index < scenario.changes.size()) {
            removeChange(scenario, index);
        }
        return tr("deleting a change");
    });
}

bool Editor::addWorkload() {
    return attempt([](Scenario& scenario) {
        if (scenario.workloads.size() == 1) {
            numberTheOnlyWorkload(scenario);
        }
        scenario.workloads.emplace_back();
        return tr("adding a workload");
    });
}

bool Editor::removeWorkload(std::size_t index) {
    return attempt([&](Scenario& scenario) {
        if (scenario.workloads.size() > 1 && index < scenario.workloads.size()) {
            scenario.workloads.erase(scenario.workloads.begin() + static_cast<std::ptrdiff_t>(index));
            renumberAfterRemoving(scenario, index);
        }
        return tr("removing a workload");
    });
}

Scenario Editor::scenarioToSave() const {
    Scenario scenario = *experiment_.scenario();
    if (playback_.playhead().count() == 0) {
        scenario.until = experiment_.plannedEnd();
    } else if (!playback_.atEnd() || scenario.loop) {
        scenario.until = playback_.playhead();
    }
    return withAnEnd(std::move(scenario));
}

bool Editor::attempt(const std::function<QString(Scenario&)>& change) {
    if (experiment_.scenario() == nullptr) {
        emit refused(tr("A trace is a measurement, so it has no settings to change."));
        return false;
    }
    try {
        Scenario edited = *experiment_.scenario();
        const QString description = change(edited);
        if (edited != *experiment_.scenario()) {
            experiment_.edit(std::move(edited), description);
            return true;
        }
    } catch (const InputError& error) {
        emit refused(QString::fromUtf8(error.what()));
        refresh();
        return false;
    }
    // Puts the control back to the value's usual spelling.
    refresh();
    return true;
}

void Editor::refresh() {
    const Scenario* scenario = experiment_.scenario();
    settings_ =
        scenario != nullptr ? std::optional{settingsAt(*scenario, playback_.playhead())} : std::nullopt;
    passed_ = changesPassed();
    emit settingsChanged();
}

std::size_t Editor::changesPassed() const {
    const Scenario* scenario = experiment_.scenario();
    return scenario != nullptr ? bouncescope::changesPassed(*scenario, playback_.playhead()) : 0;
}

} // namespace bouncescope
