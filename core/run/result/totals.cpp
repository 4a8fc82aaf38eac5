#include "core/run/result/totals.h"

#include <numeric>

namespace bouncescope {

std::uint64_t DeviceTotals::bouncedMappings() const {
    return std::accumulate(bouncesByReason.begin(), bouncesByReason.end(), std::uint64_t{0});
}

double Totals::busiestCpuLoad(Nanoseconds elapsed) const {
    return cpuTimes.empty() || elapsed.count() == 0
               ? 0
               : toSeconds(std::ranges::max(cpuTimes)) / toSeconds(elapsed);
}

BounceReason DeviceTotals::reason() const {
    return static_cast<BounceReason>(std::ranges::max_element(bouncesByReason) - bouncesByReason.begin());
}

} // namespace bouncescope
