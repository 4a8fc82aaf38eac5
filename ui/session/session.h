#pragma once

#include "ui/session/editor.h"
#include "ui/session/navigator.h"

namespace bouncescope {

/// All that a window shows and changes, without any widget.
struct Session {
    Experiment experiment;
    Selection selection;
    Playback playback{experiment, selection};
    Navigator navigator{playback, selection};
    Editor editor{experiment, playback};
};

} // namespace bouncescope
