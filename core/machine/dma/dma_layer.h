#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/dma/mapping.h"
#include "core/machine/swiotlb/pool.h"

namespace bouncescope {

struct DmaDevice {
    unsigned addressBits = 64;
    std::uint32_t minAlignMask = 0;
    /// False for a virtio device without ACCESS_PLATFORM, which is handed guest addresses as they are.
    bool usesDmaLayer = true;

    [[nodiscard]] std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - addressBits); }
    [[nodiscard]] bool reaches(Address start, Bytes size) const { return (start + size).value - 1 <= mask(); }
};

/// Decides whether a mapping bounces, and counts the copies that follow from it.
class DmaLayer {
public:
    DmaLayer(const BootOutcome& boot, bool encrypted);

    /// Sets the mapping's route, and its run or its failure. Copies in for every direction: a device
    /// may write less than the buffer holds, and unmapping copies all of it back.
    void map(Mapping& mapping, const DmaDevice& device, CpuId cpu, bool forced);
    /// Frees the slots. Unless the driver skips it, syncForCpu comes first.
    void unmap(const Mapping& mapping);

    // Each returns the bytes that it copied.
    static Bytes syncForCpu(Mapping& mapping, Bytes size);
    static Bytes syncForDevice(Mapping& mapping, Bytes size);

    /// The area locks that the last call to map took.
    [[nodiscard]] std::span<const AreaVisit> visits() const {
        return searched_ ? pool_.visits() : std::span<const AreaVisit>{};
    }
    [[nodiscard]] MappingFailure failureOf(const Mapping& mapping, const DmaDevice& device,
                                           Nanoseconds time) const;
    /// The kernel's message for a failed mapping, without the device's name; empty if it has none.
    [[nodiscard]] std::string kernelMessageFor(const Mapping& mapping, const DmaDevice& device) const;

    /// Adds a lasting pool, if low memory has room for one.
    void grow();
    [[nodiscard]] const Pool& pool() const { return pool_; }

private:
    void bounce(Mapping& mapping, const DmaDevice& device, CpuId cpu);

    Pool pool_;
    bool canGrow_;
    bool encrypted_;
    bool searched_ = false;
    Address unreachable_; ///< of the last slot that a device could not reach
};

} // namespace bouncescope
