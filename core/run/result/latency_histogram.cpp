#include "core/run/result/latency_histogram.h"

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

constexpr unsigned fineBits = 7;

std::size_t fineBucketOf(Nanoseconds latency) {
    const auto value = static_cast<std::uint64_t>(std::max<std::int64_t>(latency.count(), 0));
    const auto shift = static_cast<unsigned>(std::bit_width(value >> (fineBits + 1)));
    return (std::size_t{shift} << fineBits) + (value >> shift);
}

Nanoseconds middleOfFineBucket(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket >> fineBits, 1) - 1;
    const std::uint64_t start = (bucket - (shift << fineBits)) << shift;
    return Nanoseconds{static_cast<std::int64_t>(start + (std::uint64_t{1} << shift) / 2)};
}

} // namespace

void LatencyHistogram::add(Nanoseconds latency) {
    const std::size_t bucket = fineBucketOf(latency);
    if (bucket >= counts_.size()) {
        counts_.resize(bucket + 1);
    }
    ++counts_[bucket];
}

void LatencyHistogram::remove(Nanoseconds latency) {
    --counts_.at(fineBucketOf(latency));
}

Nanoseconds LatencyHistogram::atRank(std::uint64_t rank) const {
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
        if (rank < counts_[bucket]) {
            return middleOfFineBucket(bucket);
        }
        rank -= counts_[bucket];
    }
    return Nanoseconds{0};
}

} // namespace bouncescope
