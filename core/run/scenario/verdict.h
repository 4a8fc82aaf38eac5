#pragma once

#include "core/run/scenario/scenario.h"

namespace bouncescope {

enum class VerdictKind {
    Bouncing,
    Partly, ///< only the devices that cannot reach their buffers
    Direct,
    Failing,
};

/// Does this machine bounce, and why?
struct Verdict {
    VerdictKind kind = VerdictKind::Direct;
    std::string headline; ///< "Bouncing"
    std::string pool;     ///< "64 MiB pool", "no pool"
    std::string sentence;
    std::string cost; ///< what that means for time on this platform; says so where it is inferred

    bool operator==(const Verdict&) const = default;
};

Verdict verdictOf(const Scenario& settings, const BootOutcome& boot);

/// Why changing this setting would change nothing now, or an empty text if it would.
std::string whyNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key);

} // namespace bouncescope
