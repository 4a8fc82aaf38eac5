#include "core/output/files/markup.h"

#include "core/base/text.h"

#include <array>

namespace bouncescope {

std::string escapedMarkup(std::string_view text) {
    constexpr std::string_view special = "&<>\"";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    std::string result;
    for (const char letter : printable(text)) {
        if (const std::size_t index = special.find(letter); index != std::string_view::npos) {
            result += entities.at(index);
        } else {
            result += letter;
        }
    }
    return result;
}

} // namespace bouncescope
