#include "core/import/ops/replay.h"
#include "tests/fuzz/fuzz_target.h"

namespace bouncescope::fuzz {
namespace {

constexpr Bytes largestUnpacked = 1_MiB;

void callTable(std::string_view input) {
    for (const SearchRule rule : {SearchRule::Strided, SearchRule::Aligned}) {
        InputFile file("fuzz", input, largestUnpacked);
        require(replayOps(file, Pool({512, 2, {}}, rule), false).peakSlots <= 512, "the peak fits the pool");
    }
}

const bool fileTargetsRegistered = registerTarget("ops", callTable);

} // namespace
} // namespace bouncescope::fuzz
