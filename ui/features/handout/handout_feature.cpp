#include "ui/features/handout/handout_feature.h"

#include "ui/features/handout/handout_dialog.h"
#include "ui/features/lessons/lesson_player.h"
#include "ui/kit/theme/theme.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QCoreApplication>

namespace bouncescope {

void installHandouts(MainWindow& window, const LessonPlayer& player) {
    window.windowActions()
        .add(WindowActions::Menu::File, "handout", QObject::tr("Export a &lesson…"), {},
             [&window, &player] {
                 auto* dialog = new HandoutDialog(QCoreApplication::applicationFilePath(), &window);
                 dialog->setAttribute(Qt::WA_DeleteOnClose);
                 if (player.lesson() != nullptr) {
                     dialog->chooseLesson(toQt(player.lesson()->source.fileName));
                 }
                 dialog->open();
             })
        ->setToolTip(QObject::tr("A handout or a worksheet, as a PDF or a web page"));
}

} // namespace bouncescope
