#include "core/machine/devices/share/virtio_share.h"

namespace bouncescope {

void heedAccessPlatform(const WorkloadContext& context, DmaDevice& device) {
    // Under Xen, guest addresses would mean nothing to the device.
    if (!context.mount.accessPlatform.value_or(context.platform.virtioUsesDma) &&
        !context.boot.hardware.xen) {
        device.path = BypassPath{context.platform.encrypted || context.platform.isProtected};
    }
}

bool exchangeSilently(DmaLayer& dma, std::vector<Mapping> mappings, const DmaDevice& device) {
    DmaLayer tried = dma;
    for (Mapping& mapping : mappings) {
        tried.map(mapping, device, 0);
        if (mapping.route == Route::Failed) {
            return false;
        }
    }
    for (const Mapping& mapping : mappings) {
        tried.unmap(mapping);
    }
    dma = std::move(tried);
    return true;
}

} // namespace bouncescope
