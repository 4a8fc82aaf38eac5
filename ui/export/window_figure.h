#pragma once

#include "ui/export/animation.h"
#include "ui/export/figure_source.h"

namespace bouncescope {

/// The whole window as it plays through the source's span. All the frames share one hidden window.
FigureFrames windowFrames(const FigureSource& source);

} // namespace bouncescope
