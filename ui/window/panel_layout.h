#pragma once

#include "ui/kit/widgets/panel_dock.h"

#include <QMainWindow>

#include <memory>
#include <vector>

namespace bouncescope {

/// Where the docks are: a column at either side, and one in the middle that takes the spare width.
class PanelLayout : public QObject {
    Q_OBJECT

public:
    enum class Column { Left, Middle, Right };

    struct Place {
        Column column = Column::Middle;
        int share = 250; ///< of its column's height, against the others' shares
        bool shown = true;
    };

    explicit PanelLayout(QMainWindow& window);

    /// Puts a panel below those already in its column. The dock is also listed in the View menu.
    PanelDock* add(const QString& name, const QString& title, QWidget* panel, Place place);
    /// Null if there is none of that name.
    [[nodiscard]] PanelDock* dock(const QString& name) const;
    [[nodiscard]] std::vector<PanelDock*> docks() const;

    void reset();
    /// Hides every other panel, and shares out the room as reset() does.
    void showOnly(const QStringList& names);
    [[nodiscard]] QByteArray save() const;
    /// While the result lives, save() gives the present layout, so that a passing one is not remembered.
    [[nodiscard]] std::shared_ptr<const QByteArray> holdForSaving();
    /// False, with the layout reset, if `state` is damaged.
    bool restore(const QByteArray& state);

signals:
    void added(bouncescope::PanelDock* dock);

private:
    struct Entry {
        PanelDock* dock;
        Place place;
    };

    void put(const Entry& entry);
    void shareRoom();

    QMainWindow& window_;
    QMainWindow* middle_;
    std::vector<Entry> entries_;
    std::weak_ptr<const QByteArray> held_;
};

} // namespace bouncescope
