#include "core/machine/devices/share/virtio_share.h"

namespace bouncescope {

void heedAccessPlatform(const WorkloadContext& context, DmaDevice& device) {
    if (!context.mount.accessPlatform.value_or(context.platform.virtioUsesDma)) {
        device.path = BypassPath{context.platform.encrypted};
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
