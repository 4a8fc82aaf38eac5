#pragma once

#include "ui/features/features.h"
#include "ui/window/main_window.h"

#include <memory>

namespace bouncescope {

/// The window with every feature, shown and paused at the start of the headline scenario.
inline std::unique_ptr<MainWindow> showFullWindow() {
    auto window = std::make_unique<MainWindow>();
    installFeatures(*window);
    window->files().open("wsl2-ls");
    window->session().playback.pause();
    window->show();
    window->session().playback.waitUntilSettled();
    return window;
}

} // namespace bouncescope
