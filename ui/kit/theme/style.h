#pragma once

#include "ui/kit/theme/theme.h"

namespace bouncescope {

/// Muted text is the PlaceholderText role and the accent is Link, so a label that picks one with
/// setForegroundRole() follows the theme by itself.
QPalette paletteOf(const Theme& theme);

/// Gives the whole application the flat style and its font, and leaves its colours alone.
void applyStyle();
/// The same, with this theme's palette.
void applyTheme(const Theme& theme);

} // namespace bouncescope
