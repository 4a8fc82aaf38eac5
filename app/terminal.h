#pragma once

#include <string_view>

namespace bouncescope {

/// Call it before anything opens a file or logs.
void setUpStandardStreams();

/// Writes to standard output, with nothing in it that a terminal would obey. Throws if that is closed or
/// full.
void printText(std::string_view text);

/// What erases the line of progress on standard error; empty if that is no terminal.
std::string_view lineEraser();

} // namespace bouncescope
