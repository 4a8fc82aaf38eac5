#include "core/sources/trace/dat_trace.h"

#include "core/base/child_process.h"
#include "core/base/error.h"
#include "core/sources/trace/dat_helper.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace bouncescope {
namespace {

/// libtracecmd seeks, so it needs a real file.
Descriptor seekableDat(InputFile& file, const Progress& progress) {
    Descriptor stored(::open(file.name().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::string magic(traceDatMagic.size(), '\0');
    if (::pread(stored.number(), magic.data(), magic.size(), 0) > 0 && magic == traceDatMagic) {
        return stored;
    }
    Descriptor unpacked = fileInMemory();
    for (std::string block = file.nextBlock(); !block.empty(); block = file.nextBlock()) {
        writeAll(unpacked.number(), block, "cannot unpack the trace.dat into memory");
        reportProgress(progress, file.progress());
    }
    ::lseek(unpacked.number(), 0, SEEK_SET);
    return unpacked;
}

[[noreturn]] void refuseDamagedDat(const InputFile& file) {
    throw InputError(file.name(), 0, "this trace.dat is cut short or damaged: libtracecmd cannot read it");
}

} // namespace

void readDatEvents(InputFile& file, TraceAssembler& assembler, const Progress& progress) {
    // Waits are counted, not timed, so that a pause by Ctrl+Z is not taken for a helper that spins.
    constexpr int mostSilentWaits = 200;
    const Descriptor dat = seekableDat(file, progress);
    EventBatch batch;
    std::string received;
    std::uint64_t events = 0;
    int silentWaits = 0;
    const auto takeBatches = [&](std::string_view bytes) {
        silentWaits = 0;
        for (received += bytes; received.size() >= sizeof batch; received.erase(0, sizeof batch)) {
            std::memcpy(&batch, received.data(), sizeof batch);
            if (batch.count > batch.events.size()) {
                refuseDamagedDat(file);
            }
            for (const TraceEvent& event : std::span(batch.events).first(batch.count)) {
                assembler.add(event);
            }
            events += batch.count;
        }
    };
    const auto checkOnHelper = [&] {
        // libtracecmd does not tell how far it has come.
        reportProgress(progress, 0, events, "events");
        if (++silentWaits > mostSilentWaits) {
            refuseDamagedDat(file);
        }
    };
    ChildProcess helper({.program = "/proc/self/exe",
                         .arguments = {std::string(datHelperArgument), std::to_string(dat.number())},
                         .sharedDescriptors = {dat.number()},
                         .onOutput = takeBatches,
                         .whileWaiting = checkOnHelper});
    if (!helper.finish() || !batch.last || !batch.outcome.complete) {
        refuseDamagedDat(file);
    }
    Trace& trace = assembler.trace();
    trace.cpusSeen = std::max(trace.cpusSeen, std::min(batch.outcome.cpus, mostTracedCpus));
    trace.gaps.damagedEvents += batch.outcome.damagedEvents;
}

} // namespace bouncescope
