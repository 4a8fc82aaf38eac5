#pragma once

#include "core/output/text/text_table.h"

#include <QTableWidget>

namespace bouncescope {

/// A read-only table of a report's rows, of which the first holds the headings.
class RowsTable : public QTableWidget {
public:
    /// Every column but `wordsColumn` holds numbers, and is flush right.
    explicit RowsTable(int wordsColumn);

    void showRows(const TextRows& rows);
    void emphasizeRow(int row);

private:
    int wordsColumn_;
};

} // namespace bouncescope
