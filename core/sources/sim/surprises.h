#pragma once

#include "core/run/result/totals.h"

#include <string>

namespace bouncescope {

/// A note for each result that a user may not expect, with the mechanism behind it.
std::vector<std::string> surprisesIn(const Totals& totals, Nanoseconds elapsed);

} // namespace bouncescope
