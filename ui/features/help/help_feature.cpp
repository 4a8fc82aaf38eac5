#include "ui/features/help/help_feature.h"

#include "ui/features/help/about.h"
#include "ui/features/help/context_help.h"
#include "ui/features/help/shortcut_sheet.h"
#include "ui/kit/glossary/glossary_dialog.h"
#include "ui/kit/widgets/labels.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QApplication>
#include <QMenu>

namespace bouncescope {
namespace {

/// The control that has the keyboard, or else the one under the pointer.
QWidget& widgetOfInterest(MainWindow& window) {
    QWidget* widget = QApplication::focusWidget();
    if (widget == nullptr || widget == &window) {
        widget = window.childAt(window.mapFromGlobal(QCursor::pos()));
    }
    return widget != nullptr ? *widget : window;
}

void addPanelHelp(PanelDock* dock) {
    QAbstractButton* button = linkButton("?", QObject::tr("What the words in this panel mean (F1)"));
    button->setObjectName(dock->objectName() + ".help");
    button->setAccessibleName(QObject::tr("Explain %1").arg(dock->windowTitle()));
    button->setMinimumWidth(14);
    // F1 does the same, so it need not lengthen the way through the window.
    button->setFocusPolicy(Qt::NoFocus);
    QObject::connect(button, &QAbstractButton::clicked, dock, [dock] { explainWidget(*dock->widget()); });
    dock->setHeaderWidget(button);
}

} // namespace

void installHelp(MainWindow& window) {
    using Menu = WindowActions::Menu;
    WindowActions& actions = window.windowActions();
    actions
        .add(Menu::Help, "explain", QObject::tr("&Explain the terms here"), {"F1"},
             [&window] { explainWidget(widgetOfInterest(window)); })
        ->setShortcutContext(Qt::ApplicationShortcut);
    actions
        .add(Menu::Help, "toolTip", QObject::tr("Show the &tooltip"), {"Shift+F1"},
             [&window] { showToolTipOf(widgetOfInterest(window)); })
        ->setShortcutContext(Qt::ApplicationShortcut);
    actions.add(Menu::Help, "glossary", QObject::tr("&Glossary"), {"Ctrl+G"},
                [&window] { GlossaryDialog::openOver(&window)->showOnly({}, {}); });
    actions.add(Menu::Help, "shortcuts", QObject::tr("&Keyboard shortcuts"), {"Ctrl+K"},
                [&window] { showShortcutSheet(window); });
    actions.menu(Menu::Help)->addSeparator();
    actions.add(Menu::Help, "about", QObject::tr("&About bouncescope"), {}, [&window] { showAbout(window); });

    for (PanelDock* dock : window.panelLayout().docks()) {
        if (!termsAround(*dock->widget()).empty()) {
            addPanelHelp(dock);
        }
    }
    window.setWindowIcon(programIcon());
}

} // namespace bouncescope
