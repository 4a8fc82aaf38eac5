#include "core/output/files/markup.h"

#include <array>

namespace bouncescope {

std::string escapedMarkup(std::string_view text) {
    constexpr std::string_view special = "&<>\"";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    std::string result;
    for (const char letter : withoutControls(text)) {
        if (const std::size_t index = special.find(letter); index != std::string_view::npos) {
            result += entities.at(index);
        } else {
            result += letter;
        }
    }
    return result;
}

std::string withoutControls(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const bool nonCharacter = text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf");
        const char letter = text.front();
        const bool control = static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t';
        result += nonCharacter || control ? ' ' : letter;
        text.remove_prefix(nonCharacter ? 3 : 1);
    }
    return result;
}

} // namespace bouncescope
