#pragma once

namespace bouncescope {

class MainWindow;

/// Adds "Export a lesson" to the File menu.
void installHandouts(MainWindow& window);

} // namespace bouncescope
