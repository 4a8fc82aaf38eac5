#pragma once

#include <string>
#include <vector>

namespace bouncescope {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up rows in columns. The first `leftAligned` columns are flush left, the others flush right.
std::string textTable(const TextRows& rows, std::size_t leftAligned = 1, std::string_view indent = "");

/// Plain text fits a mail.
inline constexpr std::size_t textWidth = 72;

/// As textTable, but columns that would pass textWidth go on in another table, after the first column again.
std::string narrowTable(const TextRows& rows);

/// A blank line, the heading, and the items wrapped and indented; nothing if there are none.
std::string textSection(std::string_view heading, const std::vector<std::string>& items);

} // namespace bouncescope
