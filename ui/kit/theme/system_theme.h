#pragma once

#include "ui/kit/theme/theme.h"

namespace bouncescope {

/// The theme that the desktop asks for; dark where there is no desktop to ask, as under WSLg.
/// Call it once before any theme is applied, since it reads the palette that the desktop gave.
const Theme& systemTheme();

} // namespace bouncescope
