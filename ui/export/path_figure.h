#pragma once

#include "ui/export/animation.h"
#include "ui/export/figure_source.h"

namespace bouncescope {

// The data path of the chosen request. Its title says only what is shown, and it has no caption.

Figure pathFigure(const FigureSource& source);
FigureFrames pathFrames(const FigureSource& source);

} // namespace bouncescope
