#include "core/output/files/request_csv.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace bouncescope {
namespace {

/// It stands apart from the other phases, since the order of released columns must not change.
constexpr Phase lastColumnPhase = Phase::CpuWait;

std::string requestCsvHeader() {
    std::string header = "id,message,task,cpu,start_ns,end_ns,latency_ns,outcome,failure,bounced,mappings,"
                         "bytes_copied_in,bytes_copied_out,slots_in_use,useful_bytes,retries,apertures";
    for (const Phase phase : allPhases) {
        header += phase == lastColumnPhase ? "" : fmt::format(",{}_ns", nameOf(phase));
    }
    return header + fmt::format(",basis,device,reason,{}_ns\n", nameOf(lastColumnPhase));
}

std::string requestCsvRow(const RequestDetail& request, const Run& run) {
    const RequestRecord& record = request.record;
    std::string row =
        fmt::format("{},{},{},{},{},{},{},{},{},{},{}", record.id, nameOf(record.kind), request.task,
                    request.cpu, record.start().count(), record.end.count(), record.latency.count(),
                    nameOf(record.outcome), nameOf(record.failure), record.bounced, record.mappings);
    const auto add = [&row](bool known, auto value) { row += known ? fmt::format(",{}", value) : ","; };
    for (const std::uint32_t value : {record.copiedIn, record.copiedOut, record.slotsInUse}) {
        add(run.coverage.slotsAndCopies, value);
    }
    for (const std::uint32_t value : {record.usefulBytes, request.retries, request.apertures}) {
        add(run.coverage.phases, value);
    }
    for (const Phase phase : allPhases) {
        if (phase != lastColumnPhase) {
            add(run.coverage.phases, request.phases[phase].count());
        }
    }
    row += fmt::format(",{},{},{}", nameOf(run.basis), csvField(run.deviceName(record.device)),
                       nameOf(request.reason()));
    add(run.coverage.phases, request.phases[lastColumnPhase].count());
    return row + '\n';
}

} // namespace

void writeRequestCsv(const Run& run, OutputFile& file, const Progress& progress) {
    file.write(requestCsvHeader());
    std::uint64_t written = 0;
    run.details->forEachRequest(Nanoseconds{0}, run.end, [&](const RequestDetail& request) {
        file.write(requestCsvRow(request, run));
        ++written;
        reportProgress(progress, static_cast<double>(written) / static_cast<double>(run.requests.held().last),
                       written, "rows");
        return true;
    });
}

} // namespace bouncescope
