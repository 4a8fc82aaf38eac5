#pragma once

#include "core/base/units.h"

#include <vector>

namespace bouncescope {

/// Counts latencies in buckets less than 1% wide, in memory that does not grow with their number.
class LatencyHistogram {
public:
    void add(Nanoseconds latency);
    void remove(Nanoseconds latency);
    /// The middle of the bucket that holds the `rank`-th smallest, from 0.
    [[nodiscard]] Nanoseconds atRank(std::uint64_t rank) const;

private:
    std::vector<std::uint64_t> counts_;
};

} // namespace bouncescope
