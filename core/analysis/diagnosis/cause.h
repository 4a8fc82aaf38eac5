#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace bouncescope {

/// In the order in which they are decided: the first that a boot shows is its cause.
enum class Cause {
    NoPool,
    Oversized,
    Exhausted,
    Fragmented,
    FullUnknown,
    AddressOverflow,
    CmdlineMistake,
    Healthy,
    NoEvidence,
};

constexpr bool isFailure(Cause cause) {
    return cause < Cause::CmdlineMistake;
}

constexpr bool mayBeForWantOfRoom(Cause cause) {
    return cause == Cause::Exhausted || cause == Cause::Fragmented || cause == Cause::FullUnknown;
}

constexpr std::string_view nameOf(Cause cause) {
    constexpr std::array names{"no_pool",         "oversized",    "exhausted",
                               "fragmented",      "full_unknown", "address_overflow",
                               "cmdline_mistake", "healthy",      "no_evidence"};
    return names.at(static_cast<std::size_t>(cause));
}

} // namespace bouncescope
