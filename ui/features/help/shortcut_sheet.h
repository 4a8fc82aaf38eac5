#pragma once

#include <QString>

#include <vector>

class QMainWindow;

namespace bouncescope {

struct ShortcutGroup {
    struct Row {
        QString keys;
        QString meaning;
    };

    QString title;
    std::vector<Row> rows;
};

/// The shortcuts of the window's menus as they are now, then the keys that a view takes while it has the
/// focus.
std::vector<ShortcutGroup> shortcutsOf(const QMainWindow& window);
void showShortcutSheet(QMainWindow& window);

} // namespace bouncescope
