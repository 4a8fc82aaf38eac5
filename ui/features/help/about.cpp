#include "ui/features/help/about.h"

#include "core/base/resources.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QAbstractButton>
#include <QCoreApplication>
#include <QIcon>
#include <QMessageBox>
#include <QPainter>
#include <QSvgRenderer>

namespace bouncescope {

QIcon programIcon() {
    QSvgRenderer renderer(toQt(findResource("desktop/bouncescope.svg").value()).toUtf8());
    QIcon icon;
    for (const int side : {16, 32, 48, 64, 128}) {
        QPixmap pixmap(side, side);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        renderer.render(&painter);
        painter.end();
        icon.addPixmap(pixmap);
    }
    return icon;
}

void showAbout(QWidget& window) {
    const QString text =
        QObject::tr(
            "<h3>bouncescope %1</h3>"
            "<p>Makes Linux's DMA bounce buffering (swiotlb) visible.</p>"
            "<p>Counts of slots, mappings and bytes follow the kernel's rules. Simulated times come from a "
            "cost model, and the status bar says what they rest on.</p>"
            "<p>Free software under the GNU General Public License, version 3 or later, with no warranty. "
            "It uses Qt %2.</p>")
            .arg(QCoreApplication::applicationVersion(), qVersion());
    auto* about = new QMessageBox(QMessageBox::NoIcon, QObject::tr("About bouncescope"), text,
                                  QMessageBox::Close, &window);
    about->setIconPixmap(programIcon().pixmap(64));
    about->setAttribute(Qt::WA_DeleteOnClose);
    describeControl(about->button(QMessageBox::Close), QObject::tr("Close"), QObject::tr("Close (Esc)"));
    about->open();
}

} // namespace bouncescope
