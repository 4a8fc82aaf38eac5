#include "ui/handout/handout_feature.h"

#include "ui/handout/handout_dialog.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QCoreApplication>

namespace bouncescope {

void installHandouts(MainWindow& window) {
    window.windowActions()
        .add(WindowActions::Menu::File, "handout", QObject::tr("Export a &lesson…"), {},
             [&window] {
                 auto* dialog = new HandoutDialog(QCoreApplication::applicationFilePath(), &window);
                 dialog->setAttribute(Qt::WA_DeleteOnClose);
                 dialog->open();
             })
        ->setToolTip(QObject::tr("A handout or a worksheet, as a PDF or a web page"));
}

} // namespace bouncescope
