#pragma once

#include "app/figure_options.h"

namespace bouncescope {

/// Whether `-o` names a .txt file.
bool wantsText(const FigureOptions& options);
/// For a command whose `-o` takes a chart or text. Throws InputError, so call it before any long work.
void checkChartOrText(const FigureOptions& options);

} // namespace bouncescope
