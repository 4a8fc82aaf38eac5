#include "ui/features/compare/compare_panel.h"

#include "core/output/chart/analysis_charts.h"
#include "core/output/text/analysis_reports.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"
#include "ui/panels/charts/chart_view.h"

#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bouncescope {

ComparePanel::ComparePanel()
    : explanation_(plainLabel({}, textFont(12))), chart_(new ChartView), tables_(new QWidget),
      grid_(new QGridLayout(tables_)) {
    explanation_->setObjectName("compare.explanation");
    explanation_->setWordWrap(true);
    explanation_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    describeControl(chart_, tr("Elapsed times"),
                    tr("One pass of the workload under A's and B's settings at the playhead"));
    chart_->setFixedHeight(190);
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(3);
    grid_->setVerticalSpacing(3);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 0, 12, 8);
    column->addWidget(explanation_);
    column->addWidget(tables_);
    column->addWidget(chart_);
    column->addStretch();
    auto* scroller = new QScrollArea;
    describeControl(scroller, tr("Comparison of A and B"),
                    tr("How B differs from the pinned run A, and why"));
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->viewport()->setAutoFillBackground(false);
    content->setAutoFillBackground(false);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(scroller);
}

void ComparePanel::showComparison(const Comparison& comparison) {
    const bool identical = comparison.differences.empty() && comparison.runs.front().run.scenario &&
                           comparison.runs.back().run.scenario;
    showMessage(identical ? tr("A is pinned. Change a setting: B follows the controls, and this panel says "
                               "what differs and why.")
                          : toQt(fmt::format("{}", fmt::join(comparison.explanation, " "))));
    const ComparisonTables tables = tablesOf(comparison);
    addTable(tables.settings);
    addTable(tables.phases);
    addTable(tables.figures);
    Chart chart = comparisonChart(comparison);
    chart.x.categories = {"A", "B"};
    chart_->setChart(std::move(chart));
    chart_->show();
}

void ComparePanel::showMessage(const QString& text) {
    explanation_->setText(text);
    chart_->hide();
    clearTables();
}

void ComparePanel::clearTables() {
    qDeleteAll(tables_->findChildren<LineLabel*>());
    nextRow_ = 0;
}

void ComparePanel::addTable(const std::vector<std::vector<std::string>>& rows) {
    for (const auto& row : rows) {
        const bool isHeading = &row == &rows.front();
        for (int column = 0; column < std::ssize(row); ++column) {
            const bool isValue = column > 0 && !isHeading;
            auto* cell =
                new LineLabel(textFont(11, isHeading),
                              isValue || isHeading ? QPalette::WindowText : QPalette::PlaceholderText,
                              column == 0 ? Qt::AlignLeft : Qt::AlignRight);
            cell->setText(toQt(row[static_cast<std::size_t>(column)]));
            cell->setMinimumHeight(isHeading ? 24 : 0);
            // Three columns of values share the width that two of them take in the other tables.
            const int span = column == 0 ? 4 : 6 / static_cast<int>(row.size() - 1);
            grid_->addWidget(cell, nextRow_, column == 0 ? 0 : 4 + (column - 1) * span, 1, span);
        }
        ++nextRow_;
    }
    for (int column = 0; column < grid_->columnCount(); ++column) {
        grid_->setColumnStretch(column, 1);
    }
}

} // namespace bouncescope
