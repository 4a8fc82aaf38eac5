#pragma once

#include "core/machine/swiotlb/pool.h"
#include "core/sources/ops/ops_reader.h"

namespace bouncescope {

struct SlotDifference {
    std::size_t line = 0;
    std::int64_t recorded = 0;
    std::int64_t computed = 0;
};

struct ReplayResult {
    std::string table; ///< the input with the computed slots, -1 for a failure
    std::uint64_t mappings = 0;
    std::uint64_t failedMappings = 0;
    SlotCount peakSlots = 0;
    std::uint64_t differences = 0;
    std::optional<SlotDifference> firstDifference;
};

/// Feeds the calls to `pool`. The table's own slots are read only to `check` against.
ReplayResult replayOps(InputFile& file, Pool pool, bool check, const Progress& progress = {});

} // namespace bouncescope
