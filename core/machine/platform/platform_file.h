#pragma once

#include "core/machine/platform/platform.h"

#include <functional>

namespace bouncescope {

/// A file gives every value, or says `based_on` and gives those that differ; `baseNamed` finds that other
/// platform. Throws InputError, also for a key that means nothing.
Platform readPlatformFile(const std::string& name, std::string_view text, const std::string& fileName,
                          const std::function<Platform(const std::string&)>& baseNamed);

} // namespace bouncescope
