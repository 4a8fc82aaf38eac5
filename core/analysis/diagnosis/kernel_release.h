#pragma once

#include <string>
#include <string_view>

namespace bouncescope {

enum class LosesForce { No, Perhaps, Yes };

/// What `uname -r` tells of a kernel's behaviour.
struct KernelRelease {
    std::string model = "6.12"; ///< the nearest kernel that is simulated
    bool hasAreas = true;
    /// Development kernels keep the version that they branched from, so some cannot be cleared.
    LosesForce losesForce = LosesForce::No;
    bool isWsl2 = false;
};

/// An empty or unreadable release is taken for a recent kernel.
KernelRelease kernelReleaseOf(std::string_view release);

} // namespace bouncescope
