#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/dma/dma_device.h"

namespace bouncescope {

/// Sends a mapping the way that its device's path says, and counts the copies that follow from it.
class DmaLayer {
public:
    /// `highestPool` is the highest DmaDevice::pool of its devices.
    explicit DmaLayer(const BootOutcome& boot, PoolIndex highestPool = 0);

    /// Sets the mapping's route, and its run or its failure. All but old kernels copy in for every direction:
    /// a device may write less than the buffer holds, and unmapping copies all of it back.
    void map(Mapping& mapping, const DmaDevice& device, CpuId cpu);
    /// Frees the slots. Unless the driver skips it, syncForCpu comes first.
    void unmap(const Mapping& mapping);

    // Each returns the bytes that it copied.
    static Bytes syncForCpu(Mapping& mapping, Bytes size);
    static Bytes syncForDevice(Mapping& mapping, Bytes size);

    /// The area locks that the last call to map took.
    [[nodiscard]] std::span<const AreaVisit> visits() const {
        return searched_ ? pools_.visits() : std::span<const AreaVisit>{};
    }
    [[nodiscard]] MappingFailure failureOf(const Mapping& mapping, const DmaDevice& device,
                                           Nanoseconds time) const;
    /// The kernel knows nothing of a host that cannot read, and Xen's code is silent on a slot out of reach.
    [[nodiscard]] static bool isLogged(FailureCause cause, const DmaDevice& device) {
        return cause != FailureCause::PrivateMemory &&
               (cause != FailureCause::AddressOverflow || !device.takes<XenPath>());
    }
    /// The kernel's message for a failure that is logged, without the device's name.
    [[nodiscard]] std::string kernelMessageFor(const Mapping& mapping, const DmaDevice& device) const;

    /// Where the copy lies. Empty if there is none, and for a one-off pool, whose place is not simulated.
    [[nodiscard]] std::optional<Address> bounceAddressOf(const Mapping& mapping,
                                                         const DmaDevice& device) const;

    /// Adds a lasting pool. False if there is no room for one.
    bool grow() { return pools_.grow(); }

    [[nodiscard]] const PoolList& pools() const { return pools_; }

private:
    void bounce(Mapping& mapping, const DmaDevice& device, CpuId cpu);
    [[nodiscard]] SearchPlan planFor(const Mapping& mapping, const DmaDevice& device) const;

    PoolList pools_;
    bool canGrow_;
    bool copiesInEveryDirection_;
    bool searched_ = false;
    Address unreachable_; ///< the bus address of the last slot that a device could not reach
};

} // namespace bouncescope
