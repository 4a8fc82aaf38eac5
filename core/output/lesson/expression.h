#pragma once

#include "core/output/lesson/lesson_value.h"

#include <functional>

namespace bouncescope {

/// The value of a dotted name, such as "slow.elapsed". Throws InputError.
using ValueLookup = std::function<LessonValue(std::string_view name)>;

/// Arithmetic on figures, with units: "slow.elapsed / fast.elapsed". Throws InputError.
LessonValue evaluateExpression(std::string_view expression, const ValueLookup& lookup);

struct ClaimOutcome {
    bool holds = true;
    std::string found; ///< the claim with each side's value: "23.3 s > 16.9 s"
};

/// Comparisons, joined by "and". Throws InputError.
ClaimOutcome evaluateClaim(std::string_view claim, const ValueLookup& lookup);

} // namespace bouncescope
