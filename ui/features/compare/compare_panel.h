#pragma once

#include "core/analysis/compare/comparison.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace bouncescope {

class ChartView;

/// Shows a comparison: why the runs differ, their elapsed times, and the tables.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    ComparePanel();

    void showComparison(const Comparison& comparison);
    /// In place of a comparison.
    void showMessage(const QString& text);

private:
    void clearTables();
    void addTable(const std::vector<std::vector<std::string>>& rows);

    QLabel* explanation_;
    ChartView* chart_;
    QWidget* tables_;
    QGridLayout* grid_;
    int nextRow_ = 0;
};

} // namespace bouncescope
