#pragma once

#include "core/machine/platform/cost_model.h"
#include "core/machine/platform/memory_layout.h"

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace bouncescope {

/// Each has its boot rule in a file of core/machine/boot.
enum class Architecture { X86 };

/// The device that a platform gives one driver, until a scenario says otherwise.
struct PlatformDevice {
    std::string name;    ///< "disk"
    std::string logName; ///< what the kernel's log puts before a message about it
    unsigned dmaBits = 64;
};

/// What gives a platform away, in lower case. Any one is enough.
struct PlatformSigns {
    std::vector<std::string> log;      ///< words of a kernel message
    std::vector<std::string> release;  ///< a part of `uname -r`
    std::vector<std::string> cpuFlags; ///< each a list of flags that /proc/cpuinfo must all have
};

/// A kind of machine, from its file under resources/platforms.
struct Platform {
    std::string name;
    std::string title; ///< "WSL2"
    Architecture architecture = Architecture::X86;
    MemoryLayout memory;

    bool encrypted = false;
    /// The host reaches guest memory outside the pool only through windows opened for each use.
    bool hasApertures = false;
    bool virtioUsesDma = true;
    /// The 9p server moves only whole pages in a message.
    bool pageSizedIounit = false;
    /// By driver: "ninep", "block" and "network".
    std::map<std::string, PlatformDevice, std::less<>> devices;
    CostModel costs;

    std::string fileText;             ///< of a user's platform; empty for a built-in one
    std::string builtInName = "qemu"; ///< its own, or that of the one that it is based on

    PlatformSigns signs;
    /// Its maker puts swiotlb=force on the command line.
    bool forcesByDesign = false;
    std::string mountOptions;      ///< of its usual 9p share; empty if it has none
    std::string commandLineAdvice; ///< a sentence on where a kernel option goes
};

/// By name. References stay valid after addPlatform.
std::span<const Platform> platforms();
/// Throws InputError.
const Platform& findPlatform(std::string_view name);
/// Adds one from the text of a platform file. Throws InputError.
void addPlatform(const std::string& name, std::string_view text, const std::string& fileName);

// Each is null if no platform has such a sign.
const Platform* platformWithRelease(std::string_view release);
const Platform* platformWithCpuFlags(std::string_view cpuinfo);

} // namespace bouncescope
