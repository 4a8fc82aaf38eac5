#include "core/analysis/calibration/calibration.h"

#include "core/analysis/calibration/probes.h"
#include "core/base/format.h"
#include "core/base/text.h"
#include "core/machine/platform/platform.h"

#include <fmt/format.h>

#include <cmath>
#include <thread>

namespace bouncescope {
namespace {

/// The best of several tries, since anything else that runs only adds time.
double fastestOf(const std::function<double()>& probe, const Progress& progress) {
    constexpr int tries = 12;
    double best = std::numeric_limits<double>::infinity();
    for (int tried = 0; tried < tries; ++tried) {
        reportProgress(progress, static_cast<double>(tried) / tries);
        best = std::min(best, probe());
    }
    return best;
}

void addCost(Calibration& calibration, Cost cost, double value) {
    const CostDefinition& range = costDefinitions()[static_cast<std::size_t>(cost)];
    calibration.costs.push_back({cost, std::llround(std::clamp(value, static_cast<double>(range.minimum),
                                                               static_cast<double>(range.maximum)))});
}

} // namespace

Calibration calibrate(const Progress& progress) {
    constexpr std::size_t probes = 5;
    std::size_t begun = 0;
    const auto measure = [&](const std::function<double()>& probe) {
        return fastestOf(probe, progressOfPart(progress, begun++, probes));
    };
    Calibration result;
    result.notes.emplace_back("Measured in user space, without a device, and with interrupts on.");

    constexpr Bytes small = 64_B;
    constexpr Bytes large = 64_KiB;
    CopyProbe copies;
    const double smallCopy = measure([&] { return copies.nanosecondsFor(small); });
    const double largeCopy = measure([&] { return copies.nanosecondsFor(large); });
    const double perByte =
        std::max(largeCopy - smallCopy, 1.0) / static_cast<double>((large - small).count());
    addCost(result, Cost::CopyFixed, smallCopy - perByte * static_cast<double>(small.count()));
    addCost(result, Cost::CopyRate, 1e9 / perByte);

    const double alone = measure([] { return nanosecondsForLock(1); });
    addCost(result, Cost::SearchFixed, alone);
    addCost(result, Cost::Free, alone);

    constexpr unsigned mostCrowd = 4;
    const unsigned crowd = std::min(std::thread::hardware_concurrency(), mostCrowd);
    const double inTurns = crowd > 1 ? measure([] { return nanosecondsForLock(2); }) : INFINITY;
    const double crowded = crowd > 2 ? measure([crowd] { return nanosecondsForLock(crowd); }) : INFINITY;
    if (std::isfinite(inTurns)) {
        addCost(result, Cost::LockHandover, inTurns - alone);
    } else {
        result.notes.emplace_back("lock_handover is not measured: that needs two CPUs that are free.");
    }
    if (std::isfinite(inTurns) && std::isfinite(crowded)) {
        addCost(result, Cost::LockContention, (crowded - inTurns) / std::sqrt(crowd - 1));
    } else {
        result.notes.emplace_back("lock_contention is not measured: that needs three CPUs that are free.");
    }
    return result;
}

std::string platformFileOf(const Calibration& calibration, const std::string& base) {
    const Platform& platform = findPlatform(base);
    std::string text;
    for (const std::string& note : calibration.notes) {
        text += "# " + note + '\n';
    }
    text += fmt::format("\n[platform]\ntitle = \"{}, calibrated\"\nbased_on = \"{}\"\n\n[costs]\n",
                        platform.title, platform.name);
    for (const auto& [cost, value] : calibration.costs) {
        const CostDefinition& definition = costDefinitions()[static_cast<std::size_t>(cost)];
        const Bytes rate = 1_MiB * (Bytes{static_cast<std::uint64_t>(value)} / 1_MiB);
        text +=
            fmt::format("{} = {{ value = \"{}\", basis = \"measured\" }}\n", definition.name,
                        definition.unit == CostUnit::Time ? exactTime(Nanoseconds{value}) : exactBytes(rate));
    }
    return text;
}

} // namespace bouncescope
