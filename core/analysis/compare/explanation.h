#pragma once

#include "core/analysis/compare/comparison.h"

namespace bouncescope {

/// A few sentences on how `b` differs from `a` and why, made from their figures alone.
std::vector<std::string> explainDifference(const ComparedRun& a, const ComparedRun& b);

} // namespace bouncescope
