#include "core/base/utf16.h"

#include <utf8.h>

#include <cstdint>

namespace bouncescope {

std::optional<std::endian> detectUtf16(std::string_view head) {
    const auto zeroEveryOther = [head](std::size_t zero) {
        constexpr std::size_t sample = 8;
        bool holds = head.size() >= sample;
        for (std::size_t i = 0; holds && i < sample; ++i) {
            holds = (head[i] == '\0') == (i % 2 == zero);
        }
        return holds;
    };
    if (head.starts_with("\xff\xfe") || zeroEveryOther(1)) {
        return std::endian::little;
    }
    if (head.starts_with("\xfe\xff") || zeroEveryOther(0)) {
        return std::endian::big;
    }
    return std::nullopt;
}

void convertUtf16(std::string& pending, std::endian order, std::string& text) {
    const std::size_t high = order == std::endian::little ? 1 : 0;
    const auto unitAt = [&](std::size_t at) {
        return static_cast<std::uint32_t>(static_cast<unsigned char>(pending[at + high]) << 8U) |
               static_cast<unsigned char>(pending[at + 1 - high]);
    };
    std::size_t at = 0;
    for (; at + 2 <= pending.size(); at += 2) {
        std::uint32_t code = unitAt(at);
        if ((code & 0xfc00U) == 0xd800U) {
            if (at + 4 > pending.size()) {
                break;
            }
            if ((unitAt(at + 2) & 0xfc00U) == 0xdc00U) {
                at += 2;
                code = 0x10000U + ((code & 0x3ffU) << 10U) + (unitAt(at) & 0x3ffU);
            }
        }
        utf8::append(code >= 0xd800 && code <= 0xdfff ? 0xfffd : code, std::back_inserter(text));
    }
    pending.erase(0, at);
}

} // namespace bouncescope
