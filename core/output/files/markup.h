#pragma once

#include <string>
#include <string_view>

namespace bouncescope {

/// Text as it must be written inside an HTML or XML element or attribute.
std::string escapedMarkup(std::string_view text);

} // namespace bouncescope
