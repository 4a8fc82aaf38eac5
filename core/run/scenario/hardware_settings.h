#pragma once

#include "core/run/scenario/settings.h"

namespace bouncescope {

/// The `machine.*` settings that override what a platform says of its hardware.
std::vector<Setting> hardwareRows();
/// How the mount's device is attached.
std::vector<Setting> mountAttachmentRows();
/// The same for the workloads of these kinds, which have devices of their own.
std::vector<Setting> workloadAttachmentRows(const std::vector<std::string>& kinds);

/// Whether this machine has the part at all that a setting is about. True for most settings.
bool machineHasPartFor(const Scenario& settings, const BootOutcome& boot, std::string_view key);

/// Why the platform, or the paths that its devices take, make a setting idle; empty if they do not.
std::string whyHardwareIgnores(const Scenario& settings, const BootOutcome& boot, std::string_view key);

} // namespace bouncescope
