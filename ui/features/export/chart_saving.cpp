#include "ui/features/export/chart_saving.h"

#include "core/base/text.h"
#include "ui/features/export/figure_files.h"

#include <QFileDialog>

namespace bouncescope {

QString saveChartReport(const ChartReport& report, const QString& file) {
    try {
        writeOutput(file.toStdString(), [&](OutputFile& output, const Progress& /*progress*/) {
            if (file.endsWith(".txt", Qt::CaseInsensitive)) {
                output.write(printable(report.text));
            } else if (file.endsWith(".csv", Qt::CaseInsensitive) && !report.csv.empty()) {
                output.write(report.csv);
            } else {
                writeChart(report.chart, output, {}, report.scenario);
            }
        });
        return {};
    } catch (const std::exception& error) {
        return QString::fromUtf8(error.what());
    }
}

QString askAndSaveChartReport(const ChartReport& report, const QString& suggestedName, QWidget* parent) {
    const QString file = QFileDialog::getSaveFileName(
        parent, QObject::tr("Export"), suggestedName,
        QObject::tr("Pictures, tables and text (*.png *.svg *.pdf *.csv *.txt)"));
    if (file.isEmpty()) {
        return {};
    }
    const QString error = saveChartReport(report, file);
    return error.isEmpty() ? QObject::tr("Saved %1.").arg(file) : error;
}

} // namespace bouncescope
