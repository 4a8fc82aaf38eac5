#pragma once

#include "core/machine/boot/command_line.h"

#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

/// What the value of a `swiotlb=` was probably meant to say: its parts in any order and case, and a size
/// with a unit as bytes.
SwiotlbChoice probableIntent(std::string value, bool kernelHasAreas);

/// A sentence or two for each mistake: what the kernel made of it, and what was probably meant.
std::vector<std::string> commandLineWarnings(std::string_view text, SwiotlbSyntax syntax);

} // namespace bouncescope
