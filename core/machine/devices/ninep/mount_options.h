#pragma once

#include "core/machine/kernel/kernel_behaviour.h"

#include <string>

namespace bouncescope {

enum class CacheMode { None, Mmap, Loose, Readahead, Fscache };

inline constexpr Bytes smallestMsize = 4_KiB;
inline constexpr Bytes largestVirtioMsize{512'000};

/// Why the kernel refuses to mount. Empty if it does not.
struct MountRefusal {
    std::string_view reason; ///< a clause
    std::string_view logLine;
};

/// The options of a 9p mount that shape its traffic, as one kernel reads them.
struct MountOptions {
    Bytes msize; ///< the largest message, after clamping
    CacheMode cache = CacheMode::None;
    bool cachesReads = false;
    bool cachesWrites = false;
    bool cachesNames = false; ///< and their attributes
    MountRefusal refusal;

    [[nodiscard]] bool canMount() const { return refusal.reason.empty(); }
};

/// Takes what `mount` prints, with or without its brackets. Throws InputError.
MountOptions parseMountOptions(std::string_view text, const KernelBehaviour& kernel);
/// Replaces or adds `name=value`. For "cache" it also drops the bare spellings.
std::string withMountOption(std::string_view text, std::string_view name, std::string_view value);
/// As `cache=` takes it.
std::string_view nameOf(CacheMode mode);

} // namespace bouncescope
