#pragma once

#include "core/base/units.h"

#include <optional>
#include <vector>

namespace bouncescope {

/// A stretch of addresses that a board fills with RAM.
struct RamRange {
    Address start;
    std::optional<Bytes> size; ///< the last has none, and takes the rest
    /// RAM of less than this stays in one piece here, even beyond `size`.
    Bytes holdsAllBelow;
};

/// How a platform lays out any amount of RAM.
struct MemoryLayout {
    std::vector<RamRange> ranges; ///< rising
    /// The pool lies below this, unless SWIOTLB_ANY is given.
    Address lowLimit;
    Bytes pageSize;
    /// In use before the pool is placed: at the start of RAM, and at the top of low memory.
    Bytes takenAtBottom;
    Bytes takenAtTop;
};

/// The RAM of one machine.
class MemoryMap {
public:
    /// The kernel ignores what lies above `addressLimit`.
    MemoryMap(const MemoryLayout& layout, Bytes memory, std::optional<Address> addressLimit);

    [[nodiscard]] Bytes total() const { return total_; }
    [[nodiscard]] Address top() const { return top_; }
    // The largest free stretch on each side of the low limit. Either may be empty.
    [[nodiscard]] AddressRange lowRoom() const { return lowRoom_; }
    [[nodiscard]] AddressRange highRoom() const { return highRoom_; }

private:
    void add(const MemoryLayout& layout, AddressRange ram);

    Bytes total_;
    Address top_;
    AddressRange lowRoom_;
    AddressRange highRoom_;
};

} // namespace bouncescope
