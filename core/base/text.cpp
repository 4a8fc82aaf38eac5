#include "core/base/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <numeric>

namespace bouncescope {
namespace {

constexpr std::size_t longestQuote = 60;

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// XML cannot hold U+FFFE and U+FFFF in any form.
bool isControlCharacter(char32_t code) {
    return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7f && code <= 0x9f) || code == 0xfffe ||
           code == 0xffff;
}

template <typename Replace>
std::string withControlsReplaced(std::string_view text, Replace replace) {
    if (std::ranges::none_of(text,
                             [](unsigned char byte) { return byte > 0x7f || isControlCharacter(byte); })) {
        return std::string(text);
    }
    // utfcpp 3 throws at a character that the end cuts short, so the text gets one more.
    const std::string padded = std::string(text) + ' ';
    std::string valid;
    utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(valid));
    valid.pop_back();
    std::string result;
    for (auto next = valid.cbegin(); next != valid.cend();) {
        const auto start = next;
        if (const char32_t code = utf8::unchecked::next(next); isControlCharacter(code)) {
            result += replace(code);
        } else {
            result.append(start, next);
        }
    }
    return result;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const auto isBlank = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string inQuotes(std::string_view text) {
    std::size_t length = std::min(text.size(), longestQuote);
    while (length > 0 && length < text.size() && continuesCharacter(text[length])) {
        --length;
    }
    std::string shown(text.substr(0, length));
    const bool valid = isUtf8(shown);
    std::ranges::replace_if(
        shown, [valid](unsigned char byte) { return byte < ' ' || byte == 0x7f || (!valid && byte > 0x7f); },
        '?');
    return '"' + printable(shown) + (length < text.size() ? "...\"" : "\"");
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
    const std::string wanted = lowered(word.substr(0, longestQuote));
    const std::string* nearest = nullptr;
    std::size_t least = wanted.size() / 2 + 2;
    for (const std::string& candidate : candidates) {
        // A key in the wrong table is as near as one wrong letter.
        const auto leaf = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
        const std::size_t distance =
            std::min(editDistance(wanted, candidate), 2 * editDistance(leaf(wanted), leaf(candidate)) + 1);
        if (distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest != nullptr ? "; did you mean \"" + *nearest + "\"?" : "";
}

std::size_t characterCount(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continuesCharacter));
}

bool isUtf8(std::string_view text) {
    return utf8::is_valid(text.begin(), text.end());
}

std::string printable(std::string_view text) {
    return withControlsReplaced(text, [](char32_t /*control*/) { return " "; });
}

std::string withControlsEscaped(std::string_view text) {
    return withControlsReplaced(
        text, [](char32_t control) { return fmt::format("\\u{:04x}", static_cast<std::uint32_t>(control)); });
}

std::string wrapped(std::string_view text, std::size_t width, std::string_view indent) {
    std::string result;
    std::size_t column = 0;
    for (const std::string_view word : split(text, ' ')) {
        if (column > indent.size() && column + 1 + characterCount(word) > width) {
            result.append("\n").append(indent);
            column = indent.size();
        } else if (word.begin() != text.begin()) {
            result += ' ';
            ++column;
        }
        result += word;
        column += characterCount(word);
    }
    return result;
}

std::string csvField(std::string_view text) {
    const bool formula =
        !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos;
    if (!formula && text.find_first_of(",\"\r\n") == std::string_view::npos) {
        return printable(text);
    }
    std::string field = formula ? "\"'" : "\"";
    for (const char letter : printable(text)) {
        field.append(letter == '"' ? 2 : 1, letter);
    }
    return field + '"';
}

} // namespace bouncescope
