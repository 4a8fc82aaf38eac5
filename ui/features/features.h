#pragma once

namespace bouncescope {

class MainWindow;

/// Adds everything beyond the five panels. The window itself knows none of it.
void installFeatures(MainWindow& window);

} // namespace bouncescope
