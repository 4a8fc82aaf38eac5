#pragma once

#include "core/machine/devices/device.h"
#include "core/run/result/run.h"

namespace bouncescope {

inline constexpr std::uint64_t mostRequests = 1'000'000'000;
inline constexpr std::uint64_t mostRequestsInFlight = 64 * 1024;

/// One epoch's settings, worked out for the event loop.
struct Stage {
    CostModel costs;
    bool restarts = false;
    std::vector<WorkloadPlan> workloads;
    std::vector<DeviceId> deviceOfWorkload;
    std::size_t devicesSoFar = 0; ///< that this stage and the earlier ones have
};

/// All that follows from a scenario before time starts. It never changes, so simulations share it.
struct Plan {
    /// Throws InputError for a scenario beyond the limits.
    explicit Plan(Scenario source);

    Scenario scenario;
    std::vector<Epoch> epochs;
    std::vector<Stage> stages; ///< one for each epoch
    /// By DeviceId, in order of first use, so that a later change never renumbers a device.
    std::vector<std::string> deviceNames;
    Basis basis = Basis::Assumed;
    std::vector<std::string> notes;
    std::uint64_t requestsPerPass = 0; ///< at time zero
};

} // namespace bouncescope
