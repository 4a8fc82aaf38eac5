#pragma once

#include <cstdint>
#include <string_view>

namespace bouncescope {

/// A whole number in a table, which a spreadsheet may have saved as 4096.00, 4,096 or 4.096E+03. Such a form
/// is taken only if it shows every digit. Throws an InputError whose message follows the quoted text: "is not
/// a…".
std::uint64_t parseTableNumber(std::string_view text, std::uint64_t most);

} // namespace bouncescope
