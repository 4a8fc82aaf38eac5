#pragma once

#include "core/base/units.h"

#include <span>
#include <string>
#include <string_view>

namespace bouncescope {

/// A kind of machine, from the [platform] table of its file under resources/platforms.
struct Platform {
    std::string name;
    std::string title; ///< "WSL2"

    /// RAM of `splitFrom` or more keeps `lowMemory` below 4 GiB and puts the rest above.
    Bytes splitFrom;
    Bytes lowMemory;
    bool encrypted = false;
    /// The host reaches guest memory outside the pool only through windows opened for each use.
    bool hasApertures = false;
    bool virtioUsesDma = true;
    /// The 9p server moves only whole pages in a message.
    bool pageSizedIounit = false;
    unsigned ninepDmaBits = 64;
    unsigned blockDmaBits = 64;
    unsigned networkDmaBits = 64;
};

std::span<const Platform> platforms();
/// Throws InputError.
const Platform& findPlatform(std::string_view name);

} // namespace bouncescope
