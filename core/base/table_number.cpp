#include "core/base/table_number.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace bouncescope {
namespace {

/// A spreadsheet keeps this many digits of a number, however many it shows.
constexpr std::size_t digitsInASpreadsheet = 15;

bool isAllDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

[[noreturn]] void refuseAsNoNumber() {
    throw InputError("is not a whole decimal or 0x number");
}

[[noreturn]] void refuseAsRounded() {
    throw InputError("may have been rounded by a spreadsheet, so its last digits are lost; "
                     "use the original table, or keep the column as text");
}

/// The digits of "4,096" or "1.048.576". Empty if `text` has no such groups.
std::string withoutGroupMarks(std::string_view text, char mark) {
    const auto groups = split(text, mark);
    std::string digits(groups.front());
    if (groups.size() < 2 || !isAllDigits(digits) || digits.size() > 3 || digits.starts_with('0')) {
        return {};
    }
    for (const std::string_view group : std::span(groups).subspan(1)) {
        if (group.size() != 3 || !isAllDigits(group)) {
            return {};
        }
        digits += group;
    }
    return digits;
}

/// The digits of "4096.00", "4,096.00" or "4.096".
std::string digitsOfPlainNumber(std::string_view text) {
    const std::size_t lastMark = text.find_last_of(".,");
    const bool endsInZeros = lastMark != std::string_view::npos &&
                             text.find_first_not_of('0', lastMark + 1) == std::string_view::npos;
    std::string withoutDecimals;
    std::string grouped;
    if (endsInZeros && isAllDigits(text.substr(0, lastMark))) {
        withoutDecimals = text.substr(0, lastMark);
    }
    for (const char mark : {',', '.', ' ', '\''}) {
        grouped += withoutGroupMarks(text, mark);
        if (endsInZeros && mark != text[lastMark]) {
            withoutDecimals += withoutGroupMarks(text.substr(0, lastMark), mark);
        }
    }
    if (!withoutDecimals.empty() && !grouped.empty()) {
        throw InputError("could mean " + withoutDecimals + " or " + grouped + "; write the one that it is");
    }
    return withoutDecimals + grouped;
}

/// The digits of "4.096" and "+03".
std::string digitsOfScientificNumber(std::string_view mantissa, std::string_view exponent) {
    exponent.remove_prefix(exponent.starts_with('+') ? 1 : 0);
    const std::size_t mark = std::min(mantissa.find_first_of(".,"), mantissa.size());
    const std::string_view decimals = mantissa.substr(std::min(mark + 1, mantissa.size()));
    std::string digits = std::string(mantissa.substr(0, mark)).append(decimals);
    const auto places = isAllDigits(exponent) ? tryCount(exponent) : std::nullopt;
    if (!places || !isAllDigits(digits)) {
        refuseAsNoNumber();
    }
    if (*places > decimals.size()) {
        refuseAsRounded();
    }
    if (decimals.find_first_not_of('0', *places) != std::string_view::npos) {
        refuseAsNoNumber();
    }
    digits.resize(mark + *places);
    return digits;
}

std::uint64_t spreadsheetNumber(std::string text) {
    // Spreadsheets group digits with spaces that do not break.
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
        for (auto at = text.find(space); at != std::string::npos; at = text.find(space, at)) {
            text.replace(at, space.size(), " ");
        }
    }
    const std::size_t letter = text.find_first_of("eE");
    const std::string digits =
        letter == std::string_view::npos
            ? digitsOfPlainNumber(text)
            : digitsOfScientificNumber(text.substr(0, letter), text.substr(letter + 1));
    if (digits.empty()) {
        refuseAsNoNumber();
    }
    if (digits.size() > digitsInASpreadsheet) {
        refuseAsRounded();
    }
    return tryCount(digits).value();
}

} // namespace

std::uint64_t parseTableNumber(std::string_view text, std::uint64_t most) {
    const auto plain = tryCount(text);
    const std::uint64_t value = plain ? *plain : spreadsheetNumber(std::string(trimmed(text)));
    if (value > most) {
        throw InputError(fmt::format("is more than {:#x}", most));
    }
    return value;
}

} // namespace bouncescope
