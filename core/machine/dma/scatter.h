#pragma once

#include "core/machine/dma/mapping.h"

#include <algorithm>
#include <vector>

namespace bouncescope {

/// Appends one mapping for each page that a buffer touches.
inline void appendPages(std::vector<Mapping>& mappings, Address start, Bytes size, Direction direction,
                        BufferRole role) {
    while (size > 0_B) {
        const Bytes piece = std::min(size, pageSize - Bytes{start.value} % pageSize);
        mappings.push_back({.address = start, .size = piece, .direction = direction, .role = role});
        start = start + piece;
        size -= piece;
    }
}

} // namespace bouncescope
