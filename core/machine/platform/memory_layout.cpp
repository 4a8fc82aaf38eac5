#include "core/machine/platform/memory_layout.h"

#include <algorithm>

namespace bouncescope {

MemoryMap::MemoryMap(const MemoryLayout& layout, Bytes memory, std::optional<Address> addressLimit) {
    const Address least = layout.ranges.front().start + layout.takenAtBottom + layout.takenAtTop;
    Bytes rest = memory;
    for (const RamRange& range : layout.ranges) {
        const Bytes size = rest < range.holdsAllBelow ? rest : std::min(rest, range.size.value_or(rest));
        rest -= size;
        Address end = range.start + size;
        if (addressLimit) {
            end = std::min(end, std::max(*addressLimit, least));
        }
        end = end - Bytes{end.value} % layout.pageSize;
        if (end > range.start) {
            add(layout, {range.start, end});
        }
    }
}

void MemoryMap::add(const MemoryLayout& layout, AddressRange ram) {
    const Address firstFree = total_ == 0_B ? ram.start + layout.takenAtBottom : ram.start;
    total_ += ram.size();
    top_ = ram.end;
    const Address lowEnd = std::min(ram.end, layout.lowLimit);
    const AddressRange low{firstFree, lowEnd - std::min(layout.takenAtTop, Bytes{lowEnd.value})};
    const AddressRange high{std::max(firstFree, layout.lowLimit), ram.end};
    if (low.size() > lowRoom_.size()) {
        lowRoom_ = low;
    }
    if (high.size() > highRoom_.size()) {
        highRoom_ = high;
    }
}

} // namespace bouncescope
