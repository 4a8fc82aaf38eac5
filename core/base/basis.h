#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace bouncescope {

/// Where a cost constant, and so a time that rests on it, comes from.
enum class Basis { Measured, Published, Fitted, Assumed };

inline constexpr std::array<std::string_view, 4> basisNames{"measured", "published", "fitted", "assumed"};

constexpr std::string_view nameOf(Basis basis) {
    return basisNames.at(static_cast<std::size_t>(basis));
}

} // namespace bouncescope
