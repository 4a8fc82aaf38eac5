#pragma once

#include <QList>

class QWidget;

namespace bouncescope {

// Qt's own order is the one in which the widgets were made, which knows nothing of docks.

/// Where Tab stops, in reading order: the bars at the top, then each column of panels from top to bottom.
QList<QWidget*> tabStopsOf(const QWidget& window);
/// False if there is nowhere to go.
bool focusNextStop(QWidget& window, bool forward);
/// Goes to the first stop of the next panel's body.
void focusNextPanel(QWidget& window, bool forward);

} // namespace bouncescope
