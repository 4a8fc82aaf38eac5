#include "core/analysis/sweep/sweep.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <thread>

namespace bouncescope {
namespace {

std::vector<SweepPoint> combinationsOf(const std::vector<SweepAxis>& axes) {
    if (axes.empty() || axes.size() > 2 || (axes.size() == 2 && axes[0].key == axes[1].key)) {
        throw InputError("a sweep goes over one setting, or two different ones");
    }
    std::vector<SweepPoint> points(1);
    for (const SweepAxis& axis : axes) {
        if (points.size() * axis.values.size() > mostSweepPoints) {
            throw InputError(fmt::format("a sweep has at most {}, not {}",
                                         formatCountOf(mostSweepPoints, "point"),
                                         formatCount(points.size() * axis.values.size())));
        }
        std::vector<SweepPoint> extended;
        for (const SweepPoint& point : points) {
            for (const SweepValue& value : axis.values) {
                auto& set = extended.emplace_back(point).set;
                set.insert(set.end(), value.set.begin(), value.set.end());
            }
        }
        points = std::move(extended);
    }
    return points;
}

} // namespace

Scenario Sweep::scenarioOf(const SweepPoint& point) const {
    Scenario scenario = base;
    for (const Assignment& assignment : point.set) {
        applySetting(scenario, assignment);
    }
    return scenario;
}

Sweep runSweep(Scenario base, std::vector<SweepAxis> axes, unsigned threads, const Progress& progress) {
    Sweep sweep{std::move(base), std::move(axes)};
    sweep.points = combinationsOf(sweep.axes);
    for (const SweepPoint& point : sweep.points) {
        static_cast<void>(sweep.scenarioOf(point));
    }

    const std::size_t count = sweep.points.size();
    std::atomic<std::size_t> taken = 0;
    std::atomic<double> runsDone = 0;
    std::atomic<std::uint64_t> requestsDone = 0;
    std::stop_source stop;
    const auto work = [&] {
        try {
            // From the end, where a rising range has its longest runs, so that no core is left with one.
            for (std::size_t nth = taken++; nth < count && !stop.stop_requested(); nth = taken++) {
                SweepPoint& point = sweep.points[count - 1 - nth];
                WorkDone counted;
                const auto addUp = [&](const WorkDone& done) {
                    runsDone += std::max(done.fraction - counted.fraction, 0.0);
                    requestsDone += done.count - counted.count;
                    counted = {std::max(done.fraction, counted.fraction), done.count};
                    return !stop.stop_requested();
                };
                point.summary = summarize(simulate(sweep.scenarioOf(point), addUp));
                addUp({1, counted.count});
            }
        } catch (...) {
            // Only whoever stops the sweep has something to report.
            if (stop.request_stop()) {
                throw;
            }
        }
    };
    std::vector<std::future<void>> workers;
    threads = threads > 0 ? threads : std::max(std::thread::hardware_concurrency(), 1U);
    for (std::size_t worker = 0; worker < std::min<std::size_t>(threads, count); ++worker) {
        workers.push_back(std::async(std::launch::async, work));
    }
    bool cancelled = false;
    for (std::future<void>& worker : workers) {
        do {
            const WorkDone done{runsDone / static_cast<double>(count), requestsDone, "requests"};
            cancelled = cancelled || (progress && !progress(done));
            if (cancelled) {
                stop.request_stop();
            }
        } while (worker.wait_for(std::chrono::milliseconds{50}) != std::future_status::ready);
        worker.get();
    }
    if (cancelled) {
        throw Cancelled();
    }
    return sweep;
}

std::string Sweep::basisText() const {
    const std::vector<std::string>& patches = points.front().summary.patches;
    const bool varies = std::ranges::any_of(
        points, [&](const SweepPoint& point) { return point.summary.patches != patches; });
    const std::string warning =
        varies ? "No such kernel exists where a patch.* setting changes it." : patchWarning(patches);
    return basisSentence(basis()) + (warning.empty() ? "" : " ") + warning;
}

Basis Sweep::basis() const {
    Basis weakest = Basis::Measured;
    for (const SweepPoint& point : points) {
        weakest = std::max(weakest, point.summary.basis);
    }
    return weakest;
}

} // namespace bouncescope
