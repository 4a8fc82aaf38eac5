#pragma once

#include "core/base/units.h"

#include <optional>

namespace bouncescope {

enum class WorkloadKind { Ls, Read, Write, SmallFiles, Block, Network };

constexpr bool usesNinep(WorkloadKind kind) {
    return kind != WorkloadKind::Block && kind != WorkloadKind::Network;
}

/// Each task does the whole of it. The settings table says which fields a kind reads.
struct WorkloadSpec {
    WorkloadKind kind = WorkloadKind::Ls;
    std::uint32_t tasks = 1;

    std::uint64_t entries = 100;
    std::uint64_t files = 20;
    Bytes size = 16_MiB;
    Bytes block = 64_KiB;

    std::uint32_t depth = 1;
    std::uint32_t minAlignMask = 0xfff;
    Bytes offset;
    Nanoseconds pause{};
    bool writes = false;
    bool contiguous = false;
    bool ignoresMaxMapping = false;
    bool retries = true;

    std::uint64_t packets = 1000;
    Bytes packet{1522};
    std::uint32_t ring = 256;
    Nanoseconds interval{100'000};
    bool reusesBuffers = false;

    std::optional<std::uint32_t> dmaBits;

    bool operator==(const WorkloadSpec&) const = default;
};

} // namespace bouncescope
