#pragma once

#include "core/machine/kernel/kernel_profile.h"

#include <string>

namespace bouncescope {

enum class CacheMode { None, Mmap, Loose };

inline constexpr Bytes smallestMsize = 4_KiB;
inline constexpr Bytes largestVirtioMsize{512'000};

/// The options of a 9p mount that shape its traffic, as one kernel reads them.
struct MountOptions {
    Bytes msize; ///< the largest message, after clamping
    CacheMode cache = CacheMode::None;

    [[nodiscard]] bool canMount() const { return msize >= smallestMsize; }
};

/// Takes what `mount` prints, with or without its brackets. Throws InputError.
MountOptions parseMountOptions(std::string_view text, const KernelProfile& kernel);
/// Replaces or adds `name=value`. For "cache" it also drops the bare spellings.
std::string withMountOption(std::string_view text, std::string_view name, std::string_view value);
/// "none", "mmap", "loose"
std::string_view nameOf(CacheMode mode);

} // namespace bouncescope
