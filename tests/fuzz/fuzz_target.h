#pragma once

#include <string_view>

namespace bouncescope::fuzz {

/// May throw InputError. Any other exception, a crash or a hang is a finding.
using Target = void (*)(std::string_view input);

bool registerTarget(const char* name, Target target);
/// Reports a broken rule as a finding.
void require(bool holds, const char* rule);

} // namespace bouncescope::fuzz
