#pragma once

#include "core/machine/dma/mapping.h"

#include <algorithm>
#include <vector>

namespace bouncescope {

/// Appends one mapping for each page that a buffer touches.
inline void appendPages(std::vector<Mapping>& mappings, Address start, Bytes size, Direction direction,
                        BufferRole role, Bytes page) {
    while (size > 0_B) {
        const Bytes piece = std::min(size, page - Bytes{start.value} % page);
        mappings.push_back({.address = start, .size = piece, .direction = direction, .role = role});
        start = start + piece;
        size -= piece;
    }
}

} // namespace bouncescope
