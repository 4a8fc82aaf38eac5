#pragma once

#include "core/machine/devices/block_driver.h"
#include "core/machine/devices/network_driver.h"
#include "core/machine/devices/ninep/ninep_driver.h"
#include "core/machine/devices/transmit_driver.h"
#include "core/machine/devices/virtiofs/virtiofs_driver.h"

#include <array>
#include <variant>

namespace bouncescope {

template <typename... Driver>
struct DriverList {
    using Any = std::variant<Driver...>;
    using Work = std::variant<typename Driver::Work...>;

    static auto kinds() { return std::array{&Driver::kind()...}; }

    /// Calls `use` with the std::type_identity of the driver of that kind.
    static void with(const DeviceKind& kind, auto use) {
        ((&kind == &Driver::kind() ? use(std::type_identity<Driver>{}) : void()), ...);
    }
};

/// Every driver. A new one is added here.
using Drivers = DriverList<NinepDriver, VirtiofsDriver, BlockDriver, NetworkDriver, TransmitDriver>;

} // namespace bouncescope
