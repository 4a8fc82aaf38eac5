#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace bouncescope {

struct PatternMatch {
    std::array<std::uint64_t, 4> numbers{};
    std::size_t end = 0;
};

/// Matches a lower-case `pattern` at one place of `text`. "#" takes a decimal number and "%" a hexadecimal
/// one. Case, blanks and line breaks do not count, so a message may be wrapped anywhere, even in a number.
std::optional<PatternMatch> matchPattern(std::string_view text, std::size_t at, std::string_view pattern);

constexpr bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

constexpr char lowerCase(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool isLetterOrDigit(char letter) {
    return isDigit(letter) || (lowerCase(letter) >= 'a' && lowerCase(letter) <= 'z');
}

} // namespace bouncescope
