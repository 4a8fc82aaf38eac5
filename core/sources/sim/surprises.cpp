#include "core/sources/sim/surprises.h"

#include "core/base/format.h"

#include <fmt/format.h>

namespace bouncescope {

std::vector<std::string> surprisesIn(const Totals& totals, Nanoseconds elapsed) {
    const PhaseTimes& time = totals.phases;
    const auto percentOfCpu = [&totals](Nanoseconds part) {
        return 100 * toSeconds(part) / std::max(toSeconds(totals.systemTime), 1e-9);
    };
    std::vector<std::string> notes;

    const auto added = static_cast<std::uint64_t>(std::ranges::count_if(totals.pools, &PoolTotals::wasAdded));
    if (added > 0 && totals.areasSearched >= totals.bouncedMappings * 3 / 2) {
        notes.push_back(fmt::format("Growing costs throughput. The kernel has added {}, and a search tries "
                                    "each in turn, so a mapping "
                                    "locks {:.1f} areas on average. Searching takes {:.0f}% of the CPU time. "
                                    "A pool that is large enough from "
                                    "the start avoids that.",
                                    formatCountOf(added, "pool"),
                                    static_cast<double>(totals.areasSearched) /
                                        static_cast<double>(totals.bouncedMappings),
                                    percentOfCpu(time[Phase::Search])));
    }
    if (totals.spinsMostly()) {
        notes.push_back(
            fmt::format("The CPUs spend {:.0f}% of their time spinning on locks, so more tasks add no "
                        "throughput. An area's lock even gets slower with each CPU that waits for it.",
                        percentOfCpu(time[Phase::LockWait])));
    } else if (!totals.hasSaturatedCpu(elapsed)) {
        if (time[Phase::CpuWait] * 2 > time.total()) {
            notes.emplace_back("Most of the requests' time is a wait for a CPU, although none is saturated. "
                               "Many start at once, "
                               "as when a ring is first filled, and queue behind each other.");
        }
    } else if (totals.failedRequests * 2 < totals.requests) {
        notes.push_back(fmt::format(
            "A CPU is saturated, so a faster device or a deeper queue would not help. Bounce copies "
            "take {:.0f}% of the CPU time.",
            percentOfCpu(time[Phase::CopyIn] + time[Phase::CopyOut])));
    }
    return notes;
}

} // namespace bouncescope
