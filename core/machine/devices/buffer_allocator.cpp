#include "core/machine/devices/buffer_allocator.h"

#include <algorithm>

namespace bouncescope {

Address bufferTopOf(const BootOutcome& boot) {
    const bool poolOnTop = boot.pool.base + boot.pool.size() == boot.topOfMemory;
    return poolOnTop ? boot.pool.base : boot.topOfMemory;
}

BufferAllocator::BufferAllocator(const BootOutcome& boot)
    : top_(bufferTopOf(boot)), next_(top_), region_(std::min(96_MiB, Bytes{top_.value / 2})),
      pageSize_(boot.pageSize), pool_(boot.pool) {}

Address BufferAllocator::take(Bytes size) {
    const Bytes pages{roundUp(size.count(), pageSize_.count())};
    next_ = (next_ - pages < top_ - region_ ? top_ : next_) - pages;

    // Where all RAM is low, the pool lies just under its top, and later buffers go on below the pool.
    const bool reachesPool = pool_.base < top_ && next_ < pool_.base + pool_.size();
    if (!reachesPool || Bytes{pool_.base.value} <= largest * 2) {
        return next_;
    }
    const Bytes pastPoolEnd{(pool_.base + pool_.size()).value - next_.value};
    return pool_.base - largest - pastPoolEnd % (Bytes{pool_.base.value} - largest * 2);
}

} // namespace bouncescope
