#pragma once

#include <string>
#include <string_view>

namespace bouncescope {

/// The command line that starts at `at`, with the lines that it was wrapped onto, and without a last word
/// that a pager or the file's end has cut: that would look like the user's mistake. Moves `at` past it.
std::string loggedCommandLine(std::string_view text, std::size_t& at, bool endsFile);

} // namespace bouncescope
