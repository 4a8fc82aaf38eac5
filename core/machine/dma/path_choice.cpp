#include "core/machine/dma/path_choice.h"

namespace bouncescope {

DmaMask maskOf(const PlatformDevice& device, std::optional<std::uint32_t> bits, const BootOutcome& boot) {
    const std::optional<Bytes> limit = boot.hardware.busLimit ? boot.hardware.busLimit : device.busLimit;
    // A bus can show memory at an offset only as far as the device's addresses go, so a chosen one has none.
    const Bytes offset = boot.hardware.busLimit ? 0_B : device.busOffset;
    return {bits.value_or(device.dmaBits), limit ? (*limit + offset).count() - 1 : DmaMask::noLimit, offset};
}

DmaPath choosePath(const Attachment& attachment, const KernelBehaviour& kernel, const Platform& platform,
                   const BootOutcome& boot) {
    const Hardware& hardware = boot.hardware;
    if (boot.hasRestrictedPool() && attachment.restricted.value_or(true)) {
        return RestrictedPath{};
    }
    if (hardware.xen) {
        return XenPath{*hardware.xen, boot.forceBounce, kernel.xenTellsLimit};
    }
    const bool hasKmallocRule = hardware.sharesCacheLines && !hardware.coherent;
    const bool untrusted = attachment.untrusted.value_or(false);
    if (hardware.iommu == IommuMode::Translated || (hardware.iommu == IommuMode::Passthrough && untrusted)) {
        return IommuPath{boot.pageSize, untrusted, hasKmallocRule, untrusted && kernel.iommuTellsLimit};
    }
    return DirectPath{boot.forceBounce || boot.bouncesPrivateMemory, platform.encrypted, hasKmallocRule,
                      platform.isProtected};
}

std::string_view noteOn(const DmaPath& path) {
    const auto* iommu = std::get_if<IommuPath>(&path);
    return iommu != nullptr && iommu->untrusted
               ? "What an untrusted device bounces is read from source: no recording shows Thunderbolt."
               : "";
}

} // namespace bouncescope
