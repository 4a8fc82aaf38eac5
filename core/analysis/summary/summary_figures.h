#pragma once

#include "core/analysis/summary/summary.h"

#include <span>

namespace bouncescope {

enum class FigureUnit { Count, Time, Size, BytesPerSecond, Route };

/// The value of the figure "route".
enum class RunRoute { Direct, Partly, Bounces, Fails };

/// One number of a summary, for sweeps.
struct SummaryFigure {
    std::string_view name; ///< as in JSON
    std::string_view label;
    FigureUnit unit;
    std::uint64_t (*of)(const Summary&);

    [[nodiscard]] std::string text(const Summary& summary) const;
};

std::span<const SummaryFigure> summaryFigures();
/// "_ns" may be left out. Throws InputError.
const SummaryFigure& findSummaryFigure(std::string_view name);

} // namespace bouncescope
