#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace bouncescope {

/// A place in the kernel's history. A series runs through its release candidates, then its point releases.
struct KernelVersion {
    static constexpr std::uint32_t firstPoint = 1000;
    static constexpr std::uint32_t latest = std::numeric_limits<std::uint32_t>::max();

    std::uint32_t first = 0;
    std::uint32_t second = 0;
    /// A candidate's number, firstPoint plus a point release's, or latest.
    std::uint32_t step = 0;

    [[nodiscard]] KernelVersion at(std::uint32_t other) const { return {first, second, other}; }
    [[nodiscard]] bool isInSeriesOf(KernelVersion other) const { return at(0) == other.at(0); }
    /// "6.1"
    [[nodiscard]] std::string series() const;
    /// "6.1-rc2", "6.1.40", or for the latest "6.1"
    [[nodiscard]] std::string text() const;

    auto operator<=>(const KernelVersion&) const = default;
};

/// What a name such as `uname -r` prints says by itself.
struct KernelRelease {
    KernelVersion version;
    /// "6.1.0-28-amd64": the zero stays, whichever point release it was built from.
    bool hidesItsPoint = false;
    /// A candidate, or a build from git, which keeps the version that it branched from.
    bool isDevelopment = false;
    std::string commit; ///< of a build from git
};

/// Takes lower case. Empty if the text is no release.
std::optional<KernelRelease> parseRelease(std::string_view text);

} // namespace bouncescope
