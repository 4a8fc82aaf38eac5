#pragma once

#include "core/base/progress.h"

#include <optional>
#include <string>
#include <vector>

namespace bouncescope {

/// One published figure, beside what the model gives for the same experiment.
struct StudyRow {
    enum class Use {
        Fit, ///< a constant was solved for, so that the figures agree
        Predict,
        Direction, ///< the source leaves out what bounds it, so only "more" or "less" can be tested
    };

    std::string name;
    std::string unit;
    Use use = Use::Predict;
    double published = 0;
    double simulated = 0;
    std::string fitted; ///< "driver_work = 1.2 µs"
    std::string remark;

    /// The throughput that bouncing costs against the plain row, in percent.
    struct Loss {
        double published = 0;
        double simulated = 0;
    };
    std::optional<Loss> loss;

    [[nodiscard]] double errorPercent() const { return 100 * (simulated / published - 1); }
};

/// One source of measurements, from its file under resources/published.
struct Study {
    std::string name;
    std::string title;
    std::string source;
    std::vector<std::string> assumptions;
    std::vector<StudyRow> rows;

    /// In percentage points. Empty if no row has a loss.
    [[nodiscard]] std::optional<double> meanLossError() const;
};

/// Fits and simulates every row of every study. Throws Cancelled.
std::vector<Study> runStudies(const Progress& progress = {});

} // namespace bouncescope
