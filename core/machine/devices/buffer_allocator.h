#pragma once

#include "core/machine/boot/boot.h"

namespace bouncescope {

/// Buffers come from the top of RAM, below a pool that lies there.
Address bufferTopOf(const BootOutcome& boot);

/// Hands out buffers downwards from the top of RAM. Only their reach, alignment and reuse matter, so on a
/// crowded machine it starts over.
class BufferAllocator {
public:
    /// The largest buffer that a driver may ask for.
    static constexpr Bytes largest = 8_MiB;

    explicit BufferAllocator(const BootOutcome& boot);

    Address take(Bytes size);

private:
    Address top_;
    Address next_;
    Bytes region_;
    Bytes pageSize_;
    Geometry pool_;
};

} // namespace bouncescope
