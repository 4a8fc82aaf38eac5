#include "ui/export/window_figure.h"

#include "core/base/error.h"

namespace bouncescope {

FigureFrames windowFrames(const FigureSource& /*source*/, TimeSpan /*span*/) {
    throw InputError("the window cannot be exported yet");
}

} // namespace bouncescope
