#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/analysis/summary/summary_figures.h"
#include "core/analysis/sweep/sweep.h"
#include "core/output/text/text_table.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

/// Each starts with a heading row, and has a column for each run. One with nothing to show is empty.
struct ComparisonTables {
    TextRows settings;
    TextRows figures;
    TextRows phases; ///< per request; for two runs, with the change in a last column
};

ComparisonTables tablesOf(const Comparison& comparison);
std::string comparisonText(const Comparison& comparison);
nlohmann::ordered_json toJson(const Comparison& comparison);

std::string sweepText(const Sweep& sweep, const SummaryFigure& figure);
/// A row for each point, with every figure.
std::string sweepCsv(const Sweep& sweep);
nlohmann::ordered_json toJson(const Sweep& sweep);

} // namespace bouncescope
