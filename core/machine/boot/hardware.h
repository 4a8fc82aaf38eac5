#pragma once

#include "core/base/units.h"

#include <optional>

namespace bouncescope {

enum class IommuMode { Off, Translated, Passthrough };

/// What a scenario says of the machine's hardware. Empty leaves it to the platform.
struct HardwareChoices {
    std::optional<Bytes> pageSize;
    std::optional<bool> coherent;
    std::optional<Bytes> busLimit;
    std::optional<IommuMode> iommu;
    std::optional<Bytes> restrictedPool;
    std::optional<std::uint32_t> scatteredPercent;

    bool operator==(const HardwareChoices&) const = default;
};

/// Where the pages of a Xen PV guest really lie. A device is given these machine addresses.
struct XenMemory {
    static constexpr Bytes frame = 4_KiB;
    /// Assumed: the pool's segments are exchanged for the lowest free memory, which starts here.
    static constexpr Address exchangedStart{(16_MiB).count()};
    /// Assumed: the host of the recording has 2 GiB below 4 GiB.
    static constexpr Bytes mostExchanged = 2_GiB - 16_MiB;

    Address start; ///< of the guest's first page
    Bytes span;    ///< of the guest's addresses
    /// The share of pages that lie apart from their neighbours, as ballooning leaves them.
    std::uint32_t scatteredPercent = 0;

    [[nodiscard]] Address machineAddressOf(Address guest) const;
    [[nodiscard]] bool isContiguous(Address guest, Bytes size) const;

    bool operator==(const XenMemory&) const = default;
};

/// The hardware as boot has settled it.
struct Hardware {
    bool coherent = true;
    /// The kernel has small kmalloc sizes that share a cache line, and so has the kmalloc rule.
    bool sharesCacheLines = false;
    std::optional<Bytes> busLimit; ///< of every device, instead of the platform's own
    IommuMode iommu = IommuMode::Off;
    std::optional<XenMemory> xen;

    bool operator==(const Hardware&) const = default;
};

} // namespace bouncescope
