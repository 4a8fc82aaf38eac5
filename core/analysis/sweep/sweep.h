#pragma once

#include "core/analysis/summary/summary.h"
#include "core/analysis/sweep/sweep_axis.h"
#include "core/base/progress.h"

namespace bouncescope {

struct SweepPoint {
    std::vector<Assignment> set;
    Summary summary;
};

struct Sweep {
    Scenario base;
    std::vector<SweepAxis> axes;    ///< one or two
    std::vector<SweepPoint> points; ///< the second axis runs fastest

    /// The weakest of its points.
    [[nodiscard]] Basis basis() const;
    /// The sentence on its basis, and a warning if any point has a patched kernel.
    [[nodiscard]] std::string basisText() const;
    /// The number of values on the second axis, or 1.
    [[nodiscard]] std::size_t rowCount() const { return axes.size() > 1 ? axes[1].values.size() : 1; }
    [[nodiscard]] const SweepPoint& at(std::size_t column, std::size_t row) const {
        return points.at(column * rowCount() + row);
    }
    [[nodiscard]] Scenario scenarioOf(const SweepPoint& point) const;
};

/// Runs every combination, on all cores if `threads` is 0. The result does not depend on their number.
/// `progress` is called on this thread. Throws InputError, before any work for a bad value, and Cancelled.
Sweep runSweep(Scenario base, std::vector<SweepAxis> axes, unsigned threads = 0,
               const Progress& progress = {});

} // namespace bouncescope
