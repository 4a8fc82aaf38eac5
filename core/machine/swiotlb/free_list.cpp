#include "core/machine/swiotlb/free_list.h"

#include <algorithm>

namespace bouncescope {

void FreeList::add(SlotRun freed) {
    if (!runs_.empty() && runs_.back().first == freed.end()) {
        runs_.back() = {freed.first, freed.length + runs_.back().length};
    } else {
        runs_.push_back(freed);
    }
}

void FreeList::remove(SlotRun taken) {
    SlotCount left = taken.length;
    for (std::size_t at = runs_.size(); left > 0 && at-- > 0;) {
        const SlotRun run = runs_[at];
        const SlotIndex from = std::max(run.first, taken.first);
        const SlotIndex to = std::min(run.end(), taken.end());
        if (from >= to) {
            continue;
        }
        left -= to - from;
        const SlotRun below{run.first, from - run.first};
        const SlotRun above{to, run.end() - to};
        const auto place = runs_.begin() + static_cast<std::ptrdiff_t>(at);
        if (below.length == 0 && above.length == 0) {
            runs_.erase(place);
            continue;
        }
        *place = below.length > 0 ? below : above;
        if (below.length > 0 && above.length > 0) {
            runs_.insert(place, above);
        }
    }
}

} // namespace bouncescope
