#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/boot/command_line.h"
#include "core/machine/kernel/kernel_profile.h"

namespace bouncescope {

/// Follows the pool's size from the command line to the allocation, and writes the kernel's log
/// lines and the reason for each step into the outcome.
class PoolSizer {
public:
    PoolSizer(const KernelProfile& kernel, BootOutcome& outcome) : kernel_(kernel), outcome_(outcome) {}

    void apply(const SwiotlbOption& option);
    void sizeForEncryption(Bytes memory, bool sizeWasGiven);
    /// From the top of `room`, which ends at `top`. No slots if even the smallest pool does not fit.
    Geometry allocateEarly(Bytes room, Address top);
    Geometry allocateLate(Address top);

private:
    void setAreas(std::uint64_t wanted);
    void defaultAreasToCpus();
    bool roundToAreas();
    [[nodiscard]] std::uint64_t areasThatFit(std::uint64_t slotCount) const;
    void log(const std::string& text);

    const KernelProfile& kernel_;
    BootOutcome& outcome_;
    std::uint64_t slotCount_ = defaultPoolSlots;
    std::uint64_t areas_ = 0; ///< 0 until it is decided
};

/// The line that gives the pool's place, or says that there is none.
std::string poolRangeLine(const Geometry& pool);

} // namespace bouncescope
