#pragma once

#include "core/run/scenario/scenario.h"

namespace bouncescope {

// Editing an experiment's timeline. What throws InputError leaves the scenario as it was.

/// The settings in force at `time`, as a scenario without changes.
Scenario settingsAt(const Scenario& scenario, Nanoseconds time);
/// How many changes have been made by `time`.
std::size_t changesPassed(const Scenario& scenario, Nanoseconds time);
/// Adds to the change at that instant, if there is one. At time zero it edits the settings themselves,
/// as does a setting that cannot change during a run.
void addChange(Scenario& scenario, Nanoseconds at, const Assignment& assignment);
void moveChange(Scenario& scenario, std::size_t index, Nanoseconds to);
void removeChange(Scenario& scenario, std::size_t index);
/// The earliest time at which two scenarios' runs can differ; `never` if only their texts do.
Nanoseconds firstDivergence(const Scenario& a, const Scenario& b);

/// "kernel → 5.19-rc1", "SWIOTLB_FORCE on"
std::string labelOf(const Assignment& assignment);
std::string labelOf(const Change& change);

} // namespace bouncescope
