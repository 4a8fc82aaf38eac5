#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/dma/dma_device.h"
#include "core/machine/platform/platform.h"

namespace bouncescope {

/// What a scenario says of how one device is attached. Empty leaves it to the platform.
struct Attachment {
    std::optional<bool> untrusted;
    std::optional<bool> restricted;
};

DmaMask maskOf(const PlatformDevice& device, std::optional<std::uint32_t> bits, const BootOutcome& boot);

/// The path that the kernel gives a device when it finds it.
DmaPath choosePath(const Attachment& attachment, const KernelBehaviour& kernel, const Platform& platform,
                   const BootOutcome& boot);

/// What no recording shows of this path and boot's notes do not say; empty if there is nothing.
std::string_view noteOn(const DmaPath& path);

} // namespace bouncescope
