#include "core/sources/log/text_pattern.h"

#include <limits>

namespace bouncescope {
namespace {

std::optional<unsigned> digitValue(char letter, unsigned base) {
    if (isDigit(letter)) {
        return static_cast<unsigned>(letter - '0');
    }
    if (base == 16 && lowerCase(letter) >= 'a' && lowerCase(letter) <= 'f') {
        return static_cast<unsigned>(lowerCase(letter) - 'a' + 10);
    }
    return std::nullopt;
}

/// After a line break: is this the rest of a number, and not the next word ("bus" starts like one)?
bool continuesNumber(std::string_view text, unsigned base) {
    std::size_t length = 0;
    while (length < text.size() && digitValue(text[length], base)) {
        ++length;
    }
    return length > 0 && (base == 10 || length == text.size() || !isLetterOrDigit(text[length]));
}

std::optional<std::uint64_t> takeNumber(std::string_view text, std::size_t& at, unsigned base, bool mayWrap) {
    std::optional<std::uint64_t> value;
    for (; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        if (const auto digit = digitValue(text[at], base)) {
            if (value > (std::numeric_limits<std::uint64_t>::max() - *digit) / base) {
                return std::nullopt;
            }
            value = value.value_or(0) * base + *digit;
        } else if (base == 16 && value == 0 && (rest.starts_with('x') || rest.starts_with("\nx"))) {
            continue;
        } else if (text[at] != '\n' || !mayWrap || !continuesNumber(rest.substr(1), base)) {
            break;
        }
    }
    return value;
}

} // namespace

std::optional<PatternMatch> matchPattern(std::string_view text, std::size_t at, std::string_view pattern) {
    PatternMatch match;
    std::size_t count = 0;
    for (std::size_t place = 0; place < pattern.size(); ++place) {
        const char wanted = pattern[place];
        if (wanted == ' ') {
            continue;
        }
        while (at < text.size() && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t')) {
            ++at;
        }
        if (wanted == '#' || wanted == '%') {
            // Only what follows a number shows that the next line belongs to it.
            const auto number = takeNumber(text, at, wanted == '#' ? 10 : 16, place + 1 < pattern.size());
            if (!number) {
                return std::nullopt;
            }
            match.numbers.at(count++) = *number;
        } else if (at < text.size() && lowerCase(text[at]) == wanted) {
            ++at;
        } else {
            return std::nullopt;
        }
    }
    match.end = at;
    return match;
}

} // namespace bouncescope
