#include "core/base/format.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace bouncescope {
namespace {

constexpr std::array<std::string_view, 5> byteUnits{"B", "KiB", "MiB", "GiB", "TiB"};

std::string threeDigits(double value) {
    const double size = std::abs(value);
    std::string text = fmt::format("{:.{}f}", value, size >= 99.95 ? 0 : (size >= 9.995 ? 1 : 2));
    if (text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

} // namespace

std::string formatCount(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

std::string formatCountOf(std::uint64_t count, std::string_view singular) {
    return fmt::format("{} {}{}", formatCount(count), singular, count == 1 ? "" : "s");
}

std::string formatBytes(Bytes size) {
    auto value = static_cast<double>(size.count());
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < byteUnits.size(); ++unit) {
        value /= 1024;
    }
    return fmt::format("{} {}", threeDigits(value), byteUnits.at(unit));
}

std::string formatTime(Nanoseconds time) {
    constexpr std::array<std::string_view, 4> units{"ns", "µs", "ms", "s"};
    if (time == Nanoseconds{0}) {
        return "0 s";
    }
    auto value = static_cast<double>(time.count());
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) {
        value /= 1000;
    }
    return fmt::format("{} {}", threeDigits(value), units.at(unit));
}

std::string formatRatio(double ratio) {
    return (ratio >= 9.995 ? formatCount(static_cast<std::uint64_t>(std::llround(ratio)))
                           : threeDigits(ratio)) +
           "×";
}

std::string exactBytes(Bytes size) {
    std::uint64_t value = size.count();
    std::size_t unit = 0;
    for (; value != 0 && value % 1024 == 0 && unit + 1 < byteUnits.size(); ++unit) {
        value /= 1024;
    }
    return fmt::format("{} {}", value, byteUnits.at(unit));
}

std::string exactTime(Nanoseconds time) {
    constexpr std::array<std::string_view, 4> units{"ns", "us", "ms", "s"};
    std::int64_t value = time.count();
    std::size_t unit = 0;
    for (; value % 1000 == 0 && unit + 1 < units.size(); ++unit) {
        value /= 1000;
    }
    return fmt::format("{} {}", value, units.at(unit));
}

} // namespace bouncescope
