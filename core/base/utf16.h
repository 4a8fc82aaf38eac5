#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace bouncescope {

/// The byte order of a file that starts with `head`, if it is UTF-16, with or without a mark.
std::optional<std::endian> detectUtf16(std::string_view head);

/// Moves the whole characters at the start of `pending` to `text`, as UTF-8.
void convertUtf16(std::string& pending, std::endian order, std::string& text);

} // namespace bouncescope
