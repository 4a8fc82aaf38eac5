#pragma once

#include "core/machine/swiotlb/geometry.h"

#include <span>
#include <string_view>

namespace bouncescope {

/// Everything that differs between the kernels. No other code asks for a version.
struct KernelProfile {
    std::string_view name;
    std::string_view remark; ///< a few words for a menu
    std::string_view commit; ///< one that behaves as this kernel, if the regression involves it

    bool hasInitFlags = true;
    bool losesCommandLineForce = false;
    bool hasAreas = false;
    bool limitsAreasToPool = false;
    bool canGrowPool = false;
    SearchRule searchRule = SearchRule::Strided;

    Bytes defaultMsize = 128_KiB;
    bool sizesBuffersByMessage = false;
    bool statsEntriesTwice = true;
    bool transfersPageByPage = false;
    bool checksCapabilityOnWrite = false;
    bool mmapModeCachesData = false;
    bool flushesOnClose = false;
    bool readsBareCacheOptions = true;
};

std::span<const KernelProfile> kernelProfiles();
/// By name, or by seven or more digits of its commit. Throws InputError.
const KernelProfile& findKernel(std::string_view name);

} // namespace bouncescope
