#include "ui/features/help/shortcut_sheet.h"

#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QPushButton>
#include <QScreen>
#include <QTextBrowser>
#include <QVBoxLayout>

#include <array>

namespace bouncescope {
namespace {

QString withoutMnemonic(const QString& menuText) {
    // What follows a colon, as in "Undo: Kernel", is of the moment.
    return menuText.section(':', 0, 0).remove('&').remove(u'…');
}

void addShortcutRows(const QMenu& menu, std::vector<ShortcutGroup::Row>& rows) {
    for (const QAction* action : menu.actions()) {
        if (action->menu() != nullptr) {
            addShortcutRows(*action->menu(), rows);
        } else if (!action->shortcut().isEmpty()) {
            rows.push_back({action->shortcut().toString(QKeySequence::NativeText),
                            action->objectName() == "action.play" ? QObject::tr("Play or pause")
                                                                  : withoutMnemonic(action->text())});
        }
    }
}

std::vector<ShortcutGroup> keysOfViews() {
    return {{"In any control",
             {{"Tab, Shift+Tab", "Next or previous control"},
              {"Space", "Press or tick"},
              {"Enter", "Follow a link"},
              {"Alt+letter", "Open a menu"}}},
            {"In the slot map",
             {{"+, −, 0", "Zoom in, out, show all"},
              {"Arrows", "Pan, once zoomed"},
              {"Enter", "Select a request"}}},
            {"In a chart",
             {{"Arrows", "Read values"},
              {"Enter", "Select that request"},
              {"+, −, 0", "Zoom in, out, show all"},
              {"PgUp, PgDown", "Pan"},
              {"[, ]", "Start or end a range"}}},
            {"On the timeline",
             {{"Left, Right", "Move; further with Shift"},
              {"Up, Down", "Pick a change to move"},
              {"Delete", "Delete that change"}}},
            {"In the table", {{"Up, Down", "Select a request"}, {"1 to 4", "Sort by that column"}}}};
}

QString sheetHtml(const std::vector<ShortcutGroup>& groups, const Theme& theme) {
    constexpr std::size_t headingRows = 2;
    std::size_t total = 0;
    for (const ShortcutGroup& group : groups) {
        total += group.rows.size() + headingRows;
    }
    std::array<QString, 3> columns;
    std::size_t placed = 0;
    for (const ShortcutGroup& group : groups) {
        const std::size_t rows = group.rows.size() + headingRows;
        QString& html = columns.at((placed + rows / 2) * columns.size() / total);
        placed += rows;
        html +=
            "<tr><td colspan=2 style='padding-top:12px'><b>" + group.title.toHtmlEscaped() + "</b></td></tr>";
        for (const ShortcutGroup::Row& row : group.rows) {
            html += "<tr><td style='white-space:pre; padding-right:12px; color:" + theme.accent.name() +
                    "'>" + row.keys.toHtmlEscaped() + "</td><td>" + row.meaning.toHtmlEscaped() +
                    "</td></tr>";
        }
    }
    QString html = "<table width='100%'><tr>";
    for (const QString& column : columns) {
        html += "<td width='33%'><table cellspacing=3>" + column + "</table></td>";
    }
    return html + "</tr></table>";
}

} // namespace

std::vector<ShortcutGroup> shortcutsOf(const QMainWindow& window) {
    std::vector<ShortcutGroup> groups;
    for (const QAction* title : window.menuBar()->actions()) {
        ShortcutGroup group{.title = withoutMnemonic(title->text())};
        if (title->menu() != nullptr) {
            addShortcutRows(*title->menu(), group.rows);
        }
        if (!group.rows.empty()) {
            groups.push_back(std::move(group));
        }
    }
    const auto views = keysOfViews();
    groups.insert(groups.end(), views.begin(), views.end());
    return groups;
}

void showShortcutSheet(QMainWindow& window) {
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("shortcuts");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Keyboard shortcuts"));
    auto* sheet = new QTextBrowser;
    describeControl(sheet, dialog->windowTitle(), QObject::tr("Up and Down scroll"));
    sheet->document()->setDocumentMargin(10);
    sheet->setHtml(sheetHtml(shortcutsOf(window), Theme::of(window.palette())));
    auto* closeButton = new QPushButton(QObject::tr("Close"));
    describeControl(closeButton, closeButton->text(), QObject::tr("Close this sheet (Esc)"));
    QObject::connect(closeButton, &QPushButton::clicked, dialog, &QDialog::close);

    auto* column = new QVBoxLayout(dialog);
    column->addWidget(sheet);
    column->addWidget(closeButton, 0, Qt::AlignRight);
    dialog->resize(QSize(960, 620).boundedTo(window.screen()->availableSize()));
    dialog->open();
}

} // namespace bouncescope
