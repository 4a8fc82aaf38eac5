#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

/// A sentence or two for each mistake: what the kernel made of it, and what was probably meant.
std::vector<std::string> commandLineWarnings(std::string_view text, bool kernelHasAreas);

} // namespace bouncescope
