#pragma once

#include "core/analysis/summary.h"

namespace bouncescope {

std::string bootText(const Scenario& settings, const BootOutcome& boot);
std::string runText(const Run& run);

} // namespace bouncescope
