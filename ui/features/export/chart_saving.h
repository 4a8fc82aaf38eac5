#pragma once

#include "core/output/chart/chart.h"
#include "core/run/scenario/scenario.h"

#include <QString>

#include <memory>

class QWidget;

namespace bouncescope {

/// A chart, with the same result as plain text and, if it has more than the chart shows, as a table.
struct ChartReport {
    Chart chart;
    std::string text;
    std::string csv;
    std::shared_ptr<const Scenario> scenario; ///< to embed in a picture
};

/// As PNG, SVG, PDF, CSV or TXT, by the extension. Returns what went wrong, or nothing.
QString saveChartReport(const ChartReport& report, const QString& file);
/// Asks for the file first. Returns a sentence on how it went; nothing if the user gave up.
QString askAndSaveChartReport(const ChartReport& report, const QString& suggestedName, QWidget* parent);

} // namespace bouncescope
