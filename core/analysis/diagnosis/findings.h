#pragma once

#include "core/analysis/diagnosis/diagnosis.h"

namespace bouncescope {

// The wording of each finding. `boot` has its figures, but not yet its findings.

Finding failureFinding(Cause cause, const BootDiagnosis& boot);
/// What the failures suggest beyond their cause: a leak, an alignment rule.
std::vector<Finding> inferredFindings(const BootDiagnosis& boot);

/// The command line did not do what it was meant to.
std::vector<Finding> commandLineFindings(const BootEvidence& evidence);
/// What may become a problem: a missing pool, a kernel that cannot be cleared.
std::vector<Finding> bootCautions(const BootDiagnosis& boot);
/// For a boot with no failure: healthy, or no evidence.
Finding quietFinding(const BootDiagnosis& boot);

/// "32,768 slots (64 MiB)"
std::string poolInWords(std::uint64_t slotCount);
/// "90 s", "24 hours"
std::string spanInWords(Nanoseconds span);
/// Of the boot's platform: "4 GiB".
std::string lowLimitOf(const BootEvidence& evidence);

} // namespace bouncescope
