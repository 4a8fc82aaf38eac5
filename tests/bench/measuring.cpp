#include "tests/bench/measuring.h"

#include "core/base/format.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"

#include <QProcess>

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace bouncescope::bench {
namespace {

class TimeCollector final : public benchmark::BenchmarkReporter {
public:
    explicit TimeCollector(Clock clock) : clock_(clock) {}

    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            const double time = clock_ == Clock::Cpu ? run.GetAdjustedCPUTime() : run.GetAdjustedRealTime();
            times[run.run_name.function_name].emplace_back(std::llround(time));
        }
    }

    std::map<std::string, std::vector<Nanoseconds>> times;

private:
    Clock clock_;
};

Nanoseconds childrensCpuTime() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return std::chrono::seconds{usage.ru_utime.tv_sec + usage.ru_stime.tv_sec} +
           std::chrono::microseconds{usage.ru_utime.tv_usec + usage.ru_stime.tv_usec};
}

} // namespace

Nanoseconds cpuTime(clockid_t clock) {
    timespec time{};
    if (clock_gettime(clock, &time) != 0) {
        throw std::runtime_error("cannot read the CPU time");
    }
    return std::chrono::seconds{time.tv_sec} + Nanoseconds{time.tv_nsec};
}

Bytes heapInUse() {
    const auto heap = mallinfo2();
    return Bytes{heap.uordblks + heap.hblkhd};
}

std::vector<Nanoseconds> timeInTurn(const std::vector<std::function<void()>>& sides, Clock clock) {
    constexpr int fewestRounds = 3;
    constexpr int mostRounds = 9;
    constexpr std::chrono::seconds patience{15};
    constexpr double secondsEach = 0.2;
    benchmark::ClearRegisteredBenchmarks();
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const auto repeat = [&work = sides[side]](benchmark::State& state) {
            while (state.KeepRunning()) {
                work();
            }
        };
        benchmark::RegisterBenchmark(std::to_string(side).c_str(), repeat)
            ->MinTime(secondsEach)
            ->UseRealTime();
    }
    TimeCollector collector(clock);
    const auto enoughAt = std::chrono::steady_clock::now() + patience;
    for (int round = 0; round < (std::chrono::steady_clock::now() < enoughAt ? mostRounds : fewestRounds);
         ++round) {
        benchmark::RunSpecifiedBenchmarks(&collector);
    }
    std::vector<Nanoseconds> medians(sides.size());
    for (std::size_t side = 0; side < sides.size(); ++side) {
        medians[side] = percentileOf(collector.times.at(std::to_string(side)), 50);
    }
    return medians;
}

Nanoseconds runToEnd(const QString& program, const QStringList& arguments) {
    const Nanoseconds before = childrensCpuTime();
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    process.start(program, arguments);
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0) {
        throw std::runtime_error(program.toStdString() +
                                 " failed: " + process.readAllStandardError().toStdString());
    }
    return childrensCpuTime() - before;
}

Nanoseconds percentileOf(std::vector<Nanoseconds> times, unsigned percent) {
    std::ranges::sort(times);
    return times.at(divideUp(times.size() * percent, 100) - 1);
}

Nanoseconds meanOf(const std::vector<Nanoseconds>& times) {
    return std::reduce(times.begin(), times.end()) / std::ssize(times);
}

double ratioOf(Nanoseconds time, Nanoseconds reference) {
    return toSeconds(time) / toSeconds(reference);
}

std::string sidesText(Nanoseconds time, Nanoseconds reference) {
    return formatTime(time) + " / " + formatTime(reference);
}

Scenario editedScenario(Scenario scenario, const std::vector<Assignment>& settings) {
    for (const Assignment& assignment : settings) {
        applySetting(scenario, assignment);
    }
    return scenario;
}

Scenario endlessFailures() {
    return editedScenario(loadScenario("pool-exhausted"),
                          {{"run.loop", "true"}, {"workload.block", "8KiB"}, {"workload.depth", "128"}});
}

Scenario listingOf(std::uint64_t requests) {
    const auto listing = [](std::uint64_t entries) {
        return editedScenario(loadScenario("wsl2-ls"), {{"workload.entries", std::to_string(entries)}});
    };
    constexpr std::uint64_t trialEntries = 1000;
    return listing(divideUp(requests, simulate(listing(trialEntries)).totals.requests / trialEntries));
}

} // namespace bouncescope::bench
