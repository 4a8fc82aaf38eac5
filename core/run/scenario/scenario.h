#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/devices/workload_spec.h"

#include <map>

namespace bouncescope {

inline constexpr Nanoseconds latestTime = std::chrono::hours{1000};
inline constexpr std::size_t mostWorkloads = 64;
inline constexpr std::size_t mostChanges = 1000;

/// A setting's key and its value, as `--set` takes them.
struct Assignment {
    std::string key;
    std::string value;

    bool operator==(const Assignment&) const = default;
};

/// Settings that change, in order, at one instant of a run.
struct Change {
    Nanoseconds at{};
    std::vector<Assignment> set;

    bool operator==(const Change&) const = default;
};

/// A whole experiment. It is the only thing that affects a run.
struct Scenario {
    std::string title = "Untitled";
    std::string description;
    std::uint64_t seed = 1;
    MachineConfig machine;
    InitOverrides init;
    bool loop = false;
    std::optional<Nanoseconds> until;
    MountConfig mount;
    std::uint32_t apertureCache = 0;
    std::map<std::string, std::int64_t> costs; ///< overrides of the platform's constants
    std::vector<WorkloadSpec> workloads{WorkloadSpec{}};
    std::vector<Change> changes; ///< in order of time

    bool operator==(const Scenario&) const = default;
};

} // namespace bouncescope
