#include "core/machine/dma/dma_device.h"

namespace bouncescope {
namespace {

Routing withoutBouncing(bool encrypted) {
    return encrypted ? Routing{.route = Route::Failed, .failure = FailureCause::PrivateMemory} : Routing{};
}

} // namespace

Routing DirectPath::route(DmaMask mask, Address start, Bytes size) const {
    if (forced) {
        return {Route::Bounced, encrypted ? BounceReason::Encrypted : BounceReason::Forced};
    }
    return mask.reaches(start, size) ? withoutBouncing(encrypted)
                                     : Routing{Route::Bounced, BounceReason::Mask};
}

Routing BypassPath::route(DmaMask /*mask*/, Address /*start*/, Bytes /*size*/) const {
    return withoutBouncing(encrypted);
}

Routing DmaDevice::route(Address start, Bytes size) const {
    return std::visit([&](const auto& chosen) { return chosen.route(mask, start, size); }, path);
}

} // namespace bouncescope
