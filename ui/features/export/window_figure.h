#pragma once

#include "ui/features/export/animation.h"
#include "ui/features/export/figure_source.h"

namespace bouncescope {

/// The whole window as it plays through the source's span. All the frames share one hidden window.
FigureFrames windowFrames(const FigureSource& source);

} // namespace bouncescope
