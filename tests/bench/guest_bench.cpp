#include "core/base/input_file.h"
#include "core/sim/recorder.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/measuring.h"

#include <QFileInfo>

#include <benchmark/benchmark.h>
#include <nlohmann/json.hpp>

namespace bouncescope::bench {
namespace {

/// The same work, as tools/record and as the simulation spell it.
struct GuestWorkload {
    QString name;
    QStringList recordArguments;
    std::vector<Assignment> settings;
};

std::vector<GuestWorkload> guestWorkloads() {
    return {{"ls", {"ls-none", "--entries", "1000"}, {{"workload.kind", "ls"}, {"workload.entries", "1000"}}},
            {"read",
             {"read", "--workload", "dd if=/mnt/data of=/dev/null bs=1M count=256"},
             {{"workload.kind", "read"}, {"workload.size", "256MiB"}, {"workload.block", "1MiB"}}},
            {"write",
             {"write", "--workload", "dd if=/dev/zero of=/mnt/new bs=64k count=1024"},
             {{"workload.kind", "write"}, {"workload.size", "64MiB"}, {"workload.block", "64KiB"}}}};
}

QString recordingFolder(const QString& name) {
    return BOUNCESCOPE_RECORDINGS "/" + name;
}

Scenario machineOf(const nlohmann::json& meta) {
    return editedScenario({}, {{"machine.platform", "qemu"},
                               {"machine.kernel", meta.at("kernel")},
                               {"machine.cpus", meta.at("cpus").dump()},
                               {"machine.memory", meta.at("memory")},
                               {"machine.cmdline", meta.at("cmdline")},
                               {"mount.options", meta.at("mount")}});
}

} // namespace

Results againstTheGuest() {
    Results results;
    for (const GuestWorkload& workload : guestWorkloads()) {
        const QString folder = recordingFolder(workload.name);
        runToEnd(BOUNCESCOPE_RECORD,
                 workload.recordArguments + QStringList{"--events", "none", "-o", folder});
        const auto meta =
            nlohmann::json::parse(InputFile(folder.toStdString() + "/meta.json", 1_MiB).readAll());
        const Nanoseconds guest{meta.at("workload_ns").get<std::int64_t>()};
        const Scenario scenario = editedScenario(machineOf(meta), workload.settings);
        const Nanoseconds simulated =
            timeInTurn({[&] { benchmark::DoNotOptimize(simulate(scenario).end); }}, Clock::Wall).front();
        results.push_back({"guest / simulation, " + workload.name.toStdString(), sidesText(guest, simulated),
                           ratioOf(guest, simulated), Bound::AtLeast, 100});
    }
    return results;
}

Results traceImport() {
    return {};
}

} // namespace bouncescope::bench
