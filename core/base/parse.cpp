#include "core/base/parse.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <map>
#include <ranges>

namespace bouncescope {
namespace {

using UnitTable = std::map<std::string, std::uint64_t, std::less<>>;

/// Integer arithmetic, so that "0.3 s" is exactly 300,000,000 ns.
std::optional<std::uint64_t> scaledNumber(std::string_view text, const UnitTable& units) {
    text = trimmed(text);
    const std::size_t numberEnd = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto unit = units.find(lowered(trimmed(text.substr(numberEnd))));
    const auto parts = split(text.substr(0, numberEnd), '.');
    if (unit == units.end() || parts.size() > 2 || text.substr(0, numberEnd) == "." || numberEnd == 0) {
        return std::nullopt;
    }
    const auto whole = parts[0].empty() ? std::optional<std::uint64_t>{0} : tryCount(parts[0]);
    constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max() / 4;
    if (!whole || *whole > largest / unit->second) {
        return std::nullopt;
    }
    std::uint64_t fraction = 0;
    if (parts.size() == 2) {
        if (unit->second == 1 && parts[1].find_first_not_of('0') != std::string_view::npos) {
            return std::nullopt;
        }
        for (const char digit : std::views::reverse(parts[1])) {
            fraction = (fraction + static_cast<std::uint64_t>(digit - '0') * unit->second) / 10;
        }
    }
    return *whole * unit->second + fraction;
}

UnitTable sizeUnits() {
    UnitTable units{{"", 1}, {"b", 1}, {"byte", 1}, {"bytes", 1}};
    std::uint64_t factor = 1;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        factor *= 1024;
        for (const char* suffix : {"", "b", "i", "ib"}) {
            units[prefix + suffix] = factor;
        }
    }
    return units;
}

} // namespace

std::optional<std::uint64_t> tryCount(std::string_view text) {
    text = trimmed(text);
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(hexadecimal ? 2 : 0);
    std::uint64_t value = 0;
    const char* const last = std::to_address(text.end());
    const auto [end, error] =
        std::from_chars(std::to_address(text.begin()), last, value, hexadecimal ? 16 : 10);
    return error == std::errc{} && end == last ? std::optional{value} : std::nullopt;
}

std::uint64_t parseCount(std::string_view text) {
    if (const auto value = tryCount(text)) {
        return *value;
    }
    throw InputError(fmt::format("{} is not a whole number", inQuotes(text)));
}

Bytes parseBytes(std::string_view text) {
    static const UnitTable units = sizeUnits();
    if (const auto value = tryCount(text) ? tryCount(text) : scaledNumber(text, units)) {
        return Bytes{*value};
    }
    throw InputError(fmt::format("{} is not a size; write it like 4096, 64K or 16 GiB", inQuotes(text)));
}

Nanoseconds parseTime(std::string_view text) {
    static const UnitTable units{{"ns", 1},
                                 {"us", 1'000},
                                 {"µs", 1'000},
                                 {"μs", 1'000},
                                 {"ms", 1'000'000},
                                 {"s", 1'000'000'000},
                                 {"sec", 1'000'000'000},
                                 {"min", 60'000'000'000},
                                 {"h", 3'600'000'000'000}};
    if (const auto value =
            trimmed(text) == "0" ? std::optional<std::uint64_t>{0} : scaledNumber(text, units)) {
        return Nanoseconds{static_cast<std::int64_t>(*value)};
    }
    throw InputError(fmt::format("{} is not a time; write it like 20 us, 300 ms or 1.5s", inQuotes(text)));
}

bool parseBoolean(std::string_view text) {
    const std::string word = lowered(trimmed(text));
    if (word == "true" || word == "on" || word == "yes" || word == "1") {
        return true;
    }
    if (word == "false" || word == "off" || word == "no" || word == "0") {
        return false;
    }
    throw InputError(fmt::format("{} is neither true nor false", inQuotes(text)));
}

} // namespace bouncescope
