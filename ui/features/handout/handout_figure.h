#pragma once

#include "core/output/lesson/handout.h"
#include "ui/features/export/figure.h"

namespace bouncescope {

/// At the size that suits a page.
Figure drawnFigure(const HandoutFigure& wanted);

} // namespace bouncescope
