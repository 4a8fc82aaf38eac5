#pragma once

#include "core/machine/boot/hardware.h"
#include "core/machine/dma/mapping.h"

#include <algorithm>
#include <string>
#include <variant>

namespace bouncescope {

/// The addresses that a device can put on its bus, and that the bus carries.
struct DmaMask {
    static constexpr std::uint64_t noLimit = ~std::uint64_t{0};

    unsigned bits = 64;
    std::uint64_t busLimit = noLimit; ///< the bus's highest address
    Bytes busOffset;                  ///< the bus address of memory's address 0

    [[nodiscard]] std::uint64_t value() const { return ~std::uint64_t{0} >> (64 - bits); }
    [[nodiscard]] std::uint64_t highest() const { return std::min(value(), busLimit); }
    [[nodiscard]] bool reaches(Address start, Bytes size) const {
        return (start + busOffset + size).value - 1 <= highest();
    }
};

/// Where a path sends a buffer, before any slot is looked for.
struct Routing {
    Route route = Route::Direct;
    BounceReason reason = BounceReason::None;
    FailureCause failure = FailureCause::None;
};

/// The kmalloc rule: for a device that is not coherent the kernel discards whole cache lines, which would
/// destroy a small buffer's neighbours.
bool mayShareCacheLine(Bytes size, Direction direction);

/// The kernel's path for a device without an IOMMU.
struct DirectPath {
    bool forced = false; ///< or, in an encrypted guest, all of its memory counts as out of reach
    bool encrypted = false;
    bool hasKmallocRule = false;
    bool isPrivate = false; ///< the host cannot use guest memory, although the kernel does not know it

    [[nodiscard]] Routing route(const DmaMask& mask, Address start, Bytes size, Direction direction) const;
};

/// virtio without ACCESS_PLATFORM hands over guest addresses as they are, past the DMA layer.
struct BypassPath {
    bool isPrivate = false;

    [[nodiscard]] Routing route(const DmaMask& mask, Address start, Bytes size, Direction direction) const;
};

/// An IOMMU gives any buffer an address in the device's reach, but only by whole granules.
struct IommuPath {
    Bytes granule = 4_KiB;
    bool untrusted = false;
    bool hasKmallocRule = false;
    bool tellsLimit = false; ///< the driver learns of the largest mapping

    [[nodiscard]] Routing route(const DmaMask& mask, Address start, Bytes size, Direction direction) const;
};

/// A Xen PV guest must give its devices machine addresses.
struct XenPath {
    XenMemory memory;
    bool forced = false;
    bool tellsLimit = false;

    [[nodiscard]] Routing route(const DmaMask& mask, Address start, Bytes size, Direction direction) const;
};

/// Everything goes through the device tree's restricted pool.
struct RestrictedPath {
    [[nodiscard]] static Routing route(const DmaMask& mask, Address start, Bytes size, Direction direction);
};

using DmaPath = std::variant<DirectPath, BypassPath, IommuPath, XenPath, RestrictedPath>;

/// A device as the DMA layer sees it.
struct DmaDevice {
    std::string name;
    std::string logName; ///< what the kernel's log puts before a message about it
    DmaMask mask;
    std::uint32_t minAlignMask = 0;
    DmaPath path;
    PoolIndex pool = 0; ///< 0 for the default pool and those added to it; else one that boot set apart

    template <typename Path>
    [[nodiscard]] bool takes() const {
        return std::holds_alternative<Path>(path);
    }
    [[nodiscard]] Routing route(Address start, Bytes size, Direction direction) const;
    /// Whether buffers in one place can take different routes, by their size or alignment.
    [[nodiscard]] bool routesByShape() const;

    // What the device puts on its bus. Empty behind an IOMMU, whose choice of addresses is not simulated.
    [[nodiscard]] std::optional<Address> busAddressOf(Address buffer) const;
    /// `slot` is the number of the slot that holds `copy`.
    [[nodiscard]] std::optional<Address> busAddressOfCopy(Address copy, SlotIndex slot) const;
    [[nodiscard]] bool reachesCopy(Address copy, SlotIndex slot, Bytes size) const {
        const std::optional<Address> bus = busAddressOfCopy(copy, slot);
        return !bus || (*bus + size).value - 1 <= mask.highest();
    }
};

} // namespace bouncescope
