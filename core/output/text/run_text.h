#pragma once

#include "core/analysis/summary/summary.h"

namespace bouncescope {

std::string bootText(const Scenario& settings, const BootOutcome& boot);
/// `details` follow the figures.
std::string runText(const Run& run, const std::string& details = {});

} // namespace bouncescope
