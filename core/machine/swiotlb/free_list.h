#pragma once

#include "core/machine/swiotlb/geometry.h"

#include <span>
#include <vector>

namespace bouncescope {

/// An area's free slots in the order of the last-freed-first search: newer runs before older ones, and
/// upwards within a run.
class FreeList {
public:
    explicit FreeList(SlotRun area) : runs_{area} {}

    void add(SlotRun freed);
    /// All of `taken` must be in the list, though it may lie in several runs.
    void remove(SlotRun taken);

    /// Oldest first.
    [[nodiscard]] std::span<const SlotRun> runs() const { return runs_; }

private:
    std::vector<SlotRun> runs_;
};

} // namespace bouncescope
