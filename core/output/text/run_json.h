#pragma once

#include "core/analysis/summary/summary.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

nlohmann::ordered_json toJson(const BootOutcome& boot);
/// What the run's source could not see is null.
nlohmann::ordered_json toJson(const Summary& summary);

} // namespace bouncescope
