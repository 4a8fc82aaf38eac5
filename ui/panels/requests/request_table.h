#pragma once

#include "ui/panels/requests/request_rows.h"

#include <QAbstractScrollArea>

namespace bouncescope {

/// Paints only the rows in sight. QTableView keeps state for every row, so it slows as a run grows.
class RequestTable : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit RequestTable(RequestRows& rows);

    /// Marks it, and scrolls to it if it is a row. Null marks none, and the table follows its end again.
    void setSelected(const RequestRecord* record);
    /// Shown in place of the rows when there are none.
    void setEmptyText(const QString& text);
    /// In the viewport.
    [[nodiscard]] QRect rowRect(std::size_t row) const;
    [[nodiscard]] QRect headerRect(RequestColumn column) const;

signals:
    void requestChosen(bouncescope::RequestId id);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addSortActions();
    void cycleSort(RequestColumn column);
    void fitScrollBar();
    void paintHeader(QPainter& painter) const;
    void paintRow(QPainter& painter, std::size_t row) const;
    void choose(int row);
    [[nodiscard]] int visibleRows() const;

    RequestRows& rows_;
    std::optional<RequestRecord> selected_;
    bool followsEnd_ = true;
    int numbersWidth_ = 0;
    QString emptyText_;
};

} // namespace bouncescope
