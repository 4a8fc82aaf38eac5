#include "ui/panels/path/path_timing.h"

#include <algorithm>
#include <cmath>

namespace bouncescope {
namespace {

using StepBounds = std::array<Nanoseconds, pathStepCount + 1>;

StepBounds boundsOf(const RequestDetail& detail) {
    const PhaseTimes& phases = detail.phases;
    const Nanoseconds end = std::max(detail.issued, detail.record.end);
    const Nanoseconds allocated = detail.issued + phases[Phase::Guest] + phases[Phase::RingWait] +
                                  phases[Phase::LockWait] + phases[Phase::RetryWait] + phases[Phase::Search];
    StepBounds bounds{detail.issued,
                      allocated,
                      allocated + phases[Phase::CopyIn],
                      allocated + phases[Phase::CopyIn] + phases[Phase::Kick],
                      end - phases[Phase::Free] - phases[Phase::CopyOut],
                      end - phases[Phase::Free],
                      end};
    for (std::size_t step = 1; step < bounds.size(); ++step) {
        bounds[step] = std::clamp(bounds[step], bounds[step - 1], end);
    }
    return bounds;
}

} // namespace

PathStep stepAtProgress(double progress) {
    return static_cast<PathStep>(static_cast<int>(std::clamp(progress, 0.0, pathStepCount - 1.0)));
}

Nanoseconds timeAtProgress(const RequestDetail& detail, double progress) {
    const StepBounds bounds = boundsOf(detail);
    const auto step = static_cast<std::size_t>(stepAtProgress(progress));
    const double part = std::clamp(progress - static_cast<double>(step), 0.0, 1.0);
    const auto length = static_cast<double>((bounds[step + 1] - bounds[step]).count());
    return std::min(bounds[step + 1], bounds[step] + Nanoseconds{std::llround(length * part)});
}

double progressAtTime(const RequestDetail& detail, Nanoseconds time) {
    const StepBounds bounds = boundsOf(detail);
    if (time < bounds.front()) {
        return 0;
    }
    for (std::size_t step = 0; step < pathStepCount; ++step) {
        if (time < bounds[step + 1]) {
            return static_cast<double>(step) +
                   toSeconds(time - bounds[step]) / toSeconds(bounds[step + 1] - bounds[step]);
        }
    }
    return pathStepCount;
}

} // namespace bouncescope
