#include "core/run/scenario/setting_value.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace bouncescope {
namespace {

std::uint64_t parseAs(SettingType type, std::string_view text) {
    switch (type) {
    case SettingType::Size:
        return parseBytes(text).count();
    case SettingType::Time:
        return static_cast<std::uint64_t>(parseTime(text).count());
    case SettingType::Boolean:
        return parseBoolean(text) ? 1 : 0;
    default:
        return parseCount(text);
    }
}

std::string rangeOf(const Setting& setting) {
    return spellNumber(setting, setting.minimum) + " to " + spellNumber(setting, setting.maximum);
}

} // namespace

std::optional<std::uint64_t> parseNumber(const Setting& setting, std::string_view text) {
    if (setting.allowsAuto && lowered(trimmed(text)) == "auto") {
        return std::nullopt;
    }
    const std::uint64_t number = parseAs(setting.type, text);
    if (setting.type != SettingType::Boolean && (number < setting.minimum || number > setting.maximum)) {
        throw InputError(fmt::format("{} is outside {}", spellNumber(setting, number), rangeOf(setting)));
    }
    if (setting.type == SettingType::Mask && (number & (number + 1)) != 0) {
        throw InputError(fmt::format("{} is not a mask of low bits, such as 0xfff", inQuotes(text)));
    }
    return number;
}

std::string spellNumber(const Setting& setting, std::optional<std::uint64_t> number) {
    if (!number) {
        return "auto";
    }
    switch (setting.type) {
    case SettingType::Size:
        return exactBytes(Bytes{*number});
    case SettingType::Time:
        return exactTime(Nanoseconds{static_cast<std::int64_t>(*number)});
    case SettingType::Boolean:
        return *number != 0 ? "true" : "false";
    case SettingType::Mask:
        return fmt::format("{:#x}", *number);
    default:
        return std::to_string(*number);
    }
}

std::size_t parseChoice(const Setting& setting, std::string_view text) {
    const auto found = std::ranges::find(setting.choices, lowered(trimmed(text)));
    if (found == setting.choices.end()) {
        throw InputError(fmt::format("{} is not one of {}", inQuotes(text), describeValues(setting)));
    }
    return static_cast<std::size_t>(found - setting.choices.begin());
}

std::string parseText(const Setting& setting, std::string_view text) {
    if (text.size() > setting.maximum) {
        throw InputError(fmt::format("the text is longer than {}", formatCountOf(setting.maximum, "byte")));
    }
    const auto isControl = [](unsigned char byte) {
        return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
    };
    if (!isUtf8(text) || std::ranges::any_of(text, isControl)) {
        throw InputError(fmt::format("{} is not plain UTF-8 text", inQuotes(text)));
    }
    return std::string(text);
}

std::string describeValues(const Setting& setting) {
    const std::string_view automatic = setting.allowsAuto ? ", auto" : "";
    switch (setting.type) {
    case SettingType::Text:
        return fmt::format("text of up to {}{}", formatCountOf(setting.maximum, "byte"), automatic);
    case SettingType::Choice:
        return fmt::format("{}", fmt::join(setting.choices, ", "));
    case SettingType::Boolean:
        return fmt::format("true, false{}", automatic);
    default:
        return fmt::format("{}{}", rangeOf(setting), automatic);
    }
}

} // namespace bouncescope
