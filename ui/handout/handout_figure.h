#pragma once

#include "core/lesson/handout.h"
#include "ui/export/figure.h"

namespace bouncescope {

/// At the size that suits a page.
Figure drawnFigure(const HandoutFigure& wanted);

} // namespace bouncescope
