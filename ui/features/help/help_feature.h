#pragma once

namespace bouncescope {

class MainWindow;

/// The Help menu, the panels' "?" and the window's icon.
void installHelp(MainWindow& window);

} // namespace bouncescope
