#include "ui/kit/widgets/rows_table.h"

#include "ui/kit/theme/theme.h"

#include <QHeaderView>

namespace bouncescope {

RowsTable::RowsTable(int wordsColumn) : wordsColumn_(wordsColumn) {
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setSectionsClickable(false);
}

void RowsTable::showRows(const TextRows& rows) {
    clear();
    setRowCount(rows.empty() ? 0 : static_cast<int>(rows.size()) - 1);
    setColumnCount(rows.empty() ? 0 : static_cast<int>(rows.front().size()));
    for (int row = 0; row < std::ssize(rows); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            auto* cell = new QTableWidgetItem(
                toQt(rows[static_cast<std::size_t>(row)].at(static_cast<std::size_t>(column))));
            cell->setTextAlignment(Qt::AlignVCenter |
                                   (column == wordsColumn_ ? Qt::AlignLeft : Qt::AlignRight));
            row == 0 ? setHorizontalHeaderItem(column, cell) : setItem(row - 1, column, cell);
        }
    }
    if (wordsColumn_ < columnCount()) {
        horizontalHeader()->setSectionResizeMode(wordsColumn_, QHeaderView::ResizeToContents);
    }
}

void RowsTable::emphasizeRow(int row) {
    QFont bold = font();
    bold.setBold(true);
    for (int column = 0; column < columnCount(); ++column) {
        item(row, column)->setFont(bold);
    }
    scrollToItem(item(row, 0));
}

} // namespace bouncescope
