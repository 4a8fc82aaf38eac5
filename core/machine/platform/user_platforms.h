#pragma once

#include "core/machine/platform/platform.h"

namespace bouncescope {

// Platforms that users bring as files. Such a platform is named after its content, so a name always means
// the same machine, and a scenario can hold the file's text in place of its path.

inline constexpr Bytes largestPlatformFile = 64_KiB;

/// Whether it is the text of a platform file, and not a name or a scenario.
bool isPlatformText(std::string_view text);

/// The reference stays valid. Throws InputError.
const Platform& adoptPlatform(std::string_view text, const std::string& fileName);
const Platform& loadPlatformFile(const std::string& path);

/// Null if none has been adopted under that name.
const Platform* findUserPlatform(std::string_view name);

} // namespace bouncescope
