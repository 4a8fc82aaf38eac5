#include "core/machine/kernel/kernel_release.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace bouncescope {
namespace {

/// Takes `prefix` and a number from the front of `text`, or leaves it alone.
std::optional<std::uint32_t> takeVersionNumber(std::string_view& text, std::string_view prefix) {
    constexpr std::uint32_t largest = 1'000'000;
    if (!text.starts_with(prefix)) {
        return std::nullopt;
    }
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
    if (error != std::errc{} || number > largest) {
        return std::nullopt;
    }
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// Distributions put it anywhere: "-rc1", "-051900rc1-generic", "-0.rc1.fc37".
std::optional<std::uint32_t> candidateIn(std::string_view suffix) {
    for (; !suffix.empty(); suffix.remove_prefix(1)) {
        if (const auto number = takeVersionNumber(suffix, "rc")) {
            return std::min(*number, KernelVersion::firstPoint - 1);
        }
    }
    return std::nullopt;
}

/// After "-g". Its length tells it from "-generic" and "-gcp".
std::string commitIn(std::string_view suffix) {
    constexpr std::size_t shortest = 7;
    for (std::size_t at = suffix.find("-g"); at != std::string_view::npos; at = suffix.find("-g", at + 1)) {
        const std::string_view rest = suffix.substr(at + 2);
        const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789abcdef"));
        if (digits.size() >= shortest) {
            return std::string(digits);
        }
    }
    return {};
}

} // namespace

std::string KernelVersion::series() const {
    return fmt::format("{}.{}", first, second);
}

std::string KernelVersion::text() const {
    if (step == latest) {
        return series();
    }
    return step < firstPoint ? fmt::format("{}-rc{}", series(), step)
                             : fmt::format("{}.{}", series(), step - firstPoint);
}

std::optional<KernelRelease> parseRelease(std::string_view text) {
    constexpr std::size_t longestRelease = 64;
    const auto isVisible = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (text.size() > longestRelease || !std::ranges::all_of(text, isVisible)) {
        return std::nullopt;
    }
    const auto first = takeVersionNumber(text, "");
    const auto second = takeVersionNumber(text, ".");
    const auto point = takeVersionNumber(text, ".");
    const bool endsWell =
        point || text.empty() || text == ".y" || text.starts_with('-') || text.starts_with('+');
    if (!first || !second || !endsWell) {
        return std::nullopt;
    }
    KernelRelease release{.version = {*first, *second, KernelVersion::firstPoint + point.value_or(0)},
                          .commit = commitIn(text)};
    if (point > 0U) {
        return release;
    }
    const auto candidate = candidateIn(text);
    release.isDevelopment = candidate || !release.commit.empty() || text.ends_with('+') ||
                            text.find("next") != std::string_view::npos;
    release.hidesItsPoint = point && !release.isDevelopment && !text.empty();
    if (candidate) {
        release.version.step = *candidate;
    } else if (release.hidesItsPoint || !point) {
        release.version.step = KernelVersion::latest;
    }
    return release;
}

} // namespace bouncescope
