#pragma once

#include <string>

namespace bouncescope {

/// The reference page of every setting and every platform's costs, in Markdown.
std::string settingsReference();

} // namespace bouncescope
