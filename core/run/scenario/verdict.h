#pragma once

#include "core/run/scenario/scenario.h"

namespace bouncescope {

enum class VerdictKind {
    Bouncing,
    Partly, ///< only some devices, or only some of their buffers
    Direct,
    Failing,
};

/// What a device is given for a buffer that does not bounce.
enum class Addressing { Guest, Translated, Machine };

/// Does this device bounce, and why?
struct DeviceVerdict {
    std::string name;
    VerdictKind kind = VerdictKind::Direct;
    std::string sentence; ///< goes after the name: "bounces: the kernel forces it."
    Addressing addressing = Addressing::Guest;

    bool operator==(const DeviceVerdict&) const = default;
};

/// Does this machine bounce, and why?
struct Verdict {
    VerdictKind kind = VerdictKind::Direct;
    std::string headline; ///< "Bouncing"
    std::string pool;     ///< "64 MiB pool", "no pool"
    std::string sentence;
    std::string cost; ///< what that means for time on this platform; says so where it is inferred

    /// A device comes twice if its workloads give it masks that lead to different verdicts.
    std::vector<DeviceVerdict> devices;

    bool operator==(const Verdict&) const = default;
};

/// Throws InputError for workloads that the machine cannot run.
Verdict verdictOf(const Scenario& settings, const BootOutcome& boot);

/// Why changing this setting would change nothing now, or an empty text if it would.
std::string whyNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key);

/// A sentence for each such setting that the scenario has set.
std::vector<std::string> notesOnIgnoredSettings(const Scenario& settings, const BootOutcome& boot);

} // namespace bouncescope
