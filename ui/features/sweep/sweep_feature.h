#pragma once

namespace bouncescope {

class MainWindow;

/// Adds Sweep and the boot matrix to the window's menus.
void installSweeps(MainWindow& window);

} // namespace bouncescope
