#pragma once

namespace bouncescope {

class MainWindow;

/// Lets the window open a platform file, and measure this machine for one.
void installUserPlatforms(MainWindow& window);

} // namespace bouncescope
