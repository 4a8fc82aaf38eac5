#pragma once

#include "ui/panels/path/path_scene.h"

namespace bouncescope {

/// A sentence or two for each step, with the request's own numbers.
std::array<QString, pathStepCount> pathCaptionsOf(const PathScene& scene);

} // namespace bouncescope
