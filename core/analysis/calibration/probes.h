#pragma once

#include "core/base/units.h"

#include <vector>

namespace bouncescope {

/// Copies buffers into a pool of the kernel's default size and back, each time into the next slots, as a
/// next-fit search hands them out.
class CopyProbe {
public:
    CopyProbe();

    /// For one copy of that size, in either direction.
    double nanosecondsFor(Bytes size);

private:
    std::vector<char> pool_;
    std::vector<char> buffers_;
    std::size_t cursor_ = 0;
};

/// For taking and releasing a spinlock that so many threads want, with a few counters written under it.
/// Infinite if several threads never ran at once.
double nanosecondsForLock(unsigned threads);

} // namespace bouncescope
