#include "core/sources/trace/ops_trace.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/sources/ops/ops_reader.h"
#include "core/sources/trace/trace_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace bouncescope {
namespace {

void addTableMap(Trace& trace, const OpsReader& reader, const Op& op) {
    if (trace.mappings.size() == mostTracedMappings) {
        reader.fail("the table has more than the limit of " + formatCountOf(mostTracedMappings, "mapping"));
    }
    const std::int64_t slot = op.fields.back().empty() ? 0 : reader.recordedSlot(op);
    const bool failed = slot < 0;
    trace.steps.push_back({.mapping = static_cast<TraceIndex>(trace.mappings.size()),
                           .kind = failed ? PoolStep::Kind::Fail : PoolStep::Kind::Take});
    trace.mappings.push_back(
        {.need = op.need, .cpu = op.cpu, .route = failed ? Route::Failed : Route::Bounced});
    ++trace.devices.front().mappings;
    trace.devices.front().failedMappings += failed ? 1 : 0;
    trace.cpusSeen = std::clamp(op.cpu + 1U, trace.cpusSeen, mostTracedCpus);
    trace.slotsSeen =
        static_cast<SlotCount>(std::clamp<std::int64_t>(slot + 1, trace.slotsSeen, mostTracedSlots));
}

} // namespace

bool holdsOpsTable(InputFile& file) {
    constexpr std::size_t enough = 4096;
    const std::string head = lowered(file.peek(enough));
    return head.find("orig_addr") != std::string::npos && head.find("alloc_align_mask") != std::string::npos;
}

Trace readOpsTrace(InputFile& file, const Progress& progress) {
    const auto machine = machineBeside(file.name());
    Trace trace{.name = file.name(),
                .machine = machine.value_or(RecordedMachine{}),
                .machineFromSidecar = machine.has_value(),
                .hasProbes = true,
                .devices = {{"table"}}};
    OpsReader reader(file);
    std::unordered_map<std::uint64_t, TraceIndex> live;
    while (const auto op = reader.next()) {
        file.reportLines(progress);
        const auto known = live.find(op->id);
        const bool holds = known != live.end() && trace.mappings[known->second].route != Route::Failed;
        if (op->isMap ? holds : known == live.end()) {
            reader.fail(fmt::format("id {} is {} mapped", op->id, op->isMap ? "already" : "not"));
        }
        if (op->isMap) {
            live[op->id] = static_cast<TraceIndex>(trace.mappings.size());
            addTableMap(trace, reader, *op);
            continue;
        }
        if (holds) {
            trace.steps.push_back({.mapping = known->second, .kind = PoolStep::Kind::Free});
        }
        live.erase(known);
    }
    return trace;
}

} // namespace bouncescope
