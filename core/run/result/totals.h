#pragma once

#include "core/run/result/request.h"

namespace bouncescope {

/// Counts from the start of a run. Mappings and copies count as they happen; requests, their phases
/// and their useful bytes when they end.
struct Totals {
    std::uint64_t requests = 0;
    std::uint64_t failedRequests = 0;
    std::array<std::uint64_t, messageKindCount> messages{};
    std::uint64_t mappings = 0; ///< failed ones too
    std::uint64_t bouncedMappings = 0;
    std::uint64_t failedMappings = 0;
    std::array<std::uint64_t, static_cast<std::size_t>(FailureCause::PrivateMemory) + 1> failuresByCause{};
    std::uint64_t retries = 0;
    std::uint64_t apertures = 0;
    Bytes copiedIn;
    Bytes copiedOut;
    Bytes useful;
    SlotCount peakSlots = 0;
    Nanoseconds systemTime{}; ///< guest CPU time, spinning included
    PhaseTimes phases;

    [[nodiscard]] std::uint64_t failures(FailureCause cause) const {
        return failuresByCause.at(static_cast<std::size_t>(cause));
    }
    bool operator==(const Totals&) const = default;
};

} // namespace bouncescope
