#pragma once

#include "core/machine/dma/mapping.h"

#include <string>
#include <variant>

namespace bouncescope {

/// The addresses that a device can put on its bus.
struct DmaMask {
    unsigned bits = 64;

    [[nodiscard]] std::uint64_t value() const { return ~std::uint64_t{0} >> (64 - bits); }
    [[nodiscard]] bool reaches(Address start, Bytes size) const {
        return (start + size).value - 1 <= value();
    }
};

/// Where a path sends a buffer, before any slot is looked for.
struct Routing {
    Route route = Route::Direct;
    BounceReason reason = BounceReason::None;
    FailureCause failure = FailureCause::None;
};

/// The kernel's path for a device without an IOMMU.
struct DirectPath {
    bool forced = false; ///< or, in an encrypted guest, all of its memory counts as out of reach
    bool encrypted = false;

    [[nodiscard]] Routing route(DmaMask mask, Address start, Bytes size) const;
};

/// virtio without ACCESS_PLATFORM hands over guest addresses as they are, past the DMA layer.
struct BypassPath {
    bool encrypted = false;

    [[nodiscard]] Routing route(DmaMask mask, Address start, Bytes size) const;
};

using DmaPath = std::variant<DirectPath, BypassPath>;

/// A device as the DMA layer sees it.
struct DmaDevice {
    std::string name;
    std::string logName; ///< what the kernel's log puts before a message about it
    DmaMask mask;
    std::uint32_t minAlignMask = 0;
    DmaPath path;

    [[nodiscard]] Routing route(Address start, Bytes size) const;
};

} // namespace bouncescope
