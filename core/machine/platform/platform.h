#pragma once

#include "core/base/units.h"

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace bouncescope {

/// The device that a platform gives one driver, until a scenario says otherwise.
struct PlatformDevice {
    std::string name;    ///< "disk"
    std::string logName; ///< what the kernel's log puts before a message about it
    unsigned dmaBits = 64;
};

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
    /// By driver: "ninep", "block" and "network".
    std::map<std::string, PlatformDevice, std::less<>> devices;
};

std::span<const Platform> platforms();
/// Throws InputError.
const Platform& findPlatform(std::string_view name);

} // namespace bouncescope
