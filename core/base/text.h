#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

std::string_view trimmed(std::string_view text);
/// ASCII letters only, whatever the locale.
std::string lowered(std::string_view text);
/// Keeps empty parts, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);
/// A user's text for an error message: in quotes, cut short, with control characters replaced.
std::string inQuotes(std::string_view text);
/// `; did you mean "NAME"?` for the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);
/// Breaks at spaces so that no line passes `width` characters, unless one word does.
/// Lines after the first start with `indent`.
std::string wrapped(std::string_view text, std::size_t width, std::string_view indent = "");
/// The number of characters in UTF-8 text.
std::size_t characterCount(std::string_view text);
bool isUtf8(std::string_view text);
/// Text that a terminal only shows and XML can hold: U+FFFD for bytes that are not UTF-8, and a space for
/// each control character but the newline and the tab.
std::string printable(std::string_view text);
/// As printable, for JSON and TOML, where a control character can stay as an escape.
std::string withControlsEscaped(std::string_view text);
/// One CSV field that a spreadsheet shows as text, even if it starts like a formula.
std::string csvField(std::string_view text);

} // namespace bouncescope
