#include "core/sources/ops/replay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

namespace bouncescope {

ReplayResult replayOps(InputFile& file, Pool pool, bool check, const Progress& progress) {
    OpsReader reader(file);
    ReplayResult result{fmt::format("{}\n", fmt::join(opsColumns, "\t"))};
    // Failed maps stay too: under a smaller pool than the recording's, they still have an unmap.
    std::unordered_map<std::uint64_t, std::optional<Grant>> live;
    while (const auto op = reader.next()) {
        file.reportLines(progress);
        const auto known = live.find(op->id);
        std::optional<Grant> grant;
        if (op->isMap) {
            if (known != live.end() && known->second) {
                reader.fail(fmt::format("id {} is already mapped", op->id));
            }
            const auto answer = pool.allocate(op->need, op->cpu);
            if (const Grant* granted = std::get_if<Grant>(&answer)) {
                grant = *granted;
            }
            live[op->id] = grant;
            ++result.mappings;
            result.failedMappings += grant ? 0 : 1;
            result.peakSlots = std::max(result.peakSlots, pool.used());
        } else if (known == live.end()) {
            reader.fail(fmt::format("id {} is not mapped", op->id));
        } else {
            grant = known->second;
            if (grant) {
                pool.release(grant->run);
            }
            live.erase(known);
        }
        const std::int64_t slot = grant ? std::int64_t{grant->dataSlot()} : -1;
        if (check && op->isMap && reader.recordedSlot(*op) != slot && result.differences++ == 0) {
            result.firstDifference = {reader.lineNumber(), reader.recordedSlot(*op), slot};
        }
        result.table +=
            fmt::format("{}\t{}\n", fmt::join(op->fields.begin(), op->fields.end() - 1, "\t"), slot);
    }
    return result;
}

} // namespace bouncescope
