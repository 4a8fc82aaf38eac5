#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/boot/command_line.h"

namespace bouncescope {

/// Follows the pool's size from the command line to the allocation, and writes the kernel's log
/// lines and the reason for each step into the outcome.
class PoolSizer {
public:
    PoolSizer(const KernelBehaviour& kernel, BootOutcome& outcome, SlotCount segment = segmentSlots)
        : kernel_(kernel), segment_(segment), outcome_(outcome) {}

    void apply(const SwiotlbOption& option);
    /// A platform's own size, which applies unless the command line chose one. `who` and `rule` make a
    /// sentence.
    void resize(Bytes wanted, std::string_view who, std::string_view rule);
    /// The hypervisor can exchange no larger pool for low memory.
    void remapAtMost(Bytes size) { largestRemapped_ = size; }
    /// At the top of `room`. No slots if it does not fit.
    Geometry allocateEarly(AddressRange room);
    Geometry allocateLate(AddressRange room);

private:
    void setAreas(std::uint64_t wanted);
    void defaultAreasToCpus();
    bool roundToAreas();
    [[nodiscard]] std::uint64_t areasThatFit(std::uint64_t slotCount) const;
    /// Tries the size, and half of it in turn if the kernel does so. 0 if nothing fits.
    std::uint64_t slotsThatFit(Bytes room);
    [[nodiscard]] Geometry placedBelow(Address top, std::uint64_t slotCount, std::uint64_t areas) const;
    void log(const std::string& text);

    const KernelBehaviour& kernel_;
    SlotCount segment_;
    BootOutcome& outcome_;
    std::uint64_t slotCount_ = defaultPoolSlots;
    std::optional<Bytes> largestRemapped_;
    bool sizeWasGiven_ = false;
    std::uint64_t areas_ = 0; ///< 0 until it is decided
};

/// The line that gives the pool's place, or says that there is none.
std::string poolRangeLine(const Geometry& pool);

} // namespace bouncescope
