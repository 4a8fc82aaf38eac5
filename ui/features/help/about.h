#pragma once

class QIcon;
class QWidget;

namespace bouncescope {

QIcon programIcon();
void showAbout(QWidget& window);

} // namespace bouncescope
