#pragma once

#include "core/base/progress.h"

#include <string>
#include <vector>

namespace bouncescope {

/// A bouncescope command for a BackgroundWork job to run. Work that draws cannot leave the GUI thread, so the
/// window gives it to another process.
struct ChildCommand {
    std::string program;
    std::vector<std::string> arguments;
    std::vector<int> sharedDescriptors;

    /// Passes on the percentages that it prints, and returns its warnings. Throws its error, or Cancelled if
    /// it was stopped before it replaced any file.
    [[nodiscard]] std::string run(const Progress& progress) const;
};

} // namespace bouncescope
