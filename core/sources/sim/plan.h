#pragma once

#include "core/machine/devices/block_io.h"
#include "core/machine/devices/ninep/script.h"
#include "core/machine/dma/dma_layer.h"
#include "core/machine/platform/cost_model.h"
#include "core/run/result/run.h"

namespace bouncescope {

inline constexpr std::uint64_t mostRequests = 1'000'000'000;
inline constexpr std::uint64_t mostRequestsInFlight = 16'384;

struct WorkloadPlan {
    WorkloadSpec spec;
    DmaDevice device;
    Script script; ///< for 9p
    Script laterTasksScript;
    BlockRequests block; ///< for a disk

    [[nodiscard]] std::uint64_t requestsPerTask() const;
    /// How many of its requests one task can have in flight.
    [[nodiscard]] std::uint32_t lanesPerTask() const;
};

/// One epoch's settings, worked out for the event loop.
struct Stage {
    CostModel costs;
    bool restarts = false;
    bool forced = false;
    bool encrypted = false;
    bool canMount = true;
    Sequence mountMessages; ///< empty if no workload uses 9p
    Message firstUse;
    std::vector<WorkloadPlan> workloads;
};

/// All that follows from a scenario before time starts. It never changes, so simulations share it.
struct Plan {
    /// Throws InputError for a scenario beyond the limits.
    explicit Plan(Scenario source);

    Scenario scenario;
    std::vector<Epoch> epochs;
    std::vector<Stage> stages; ///< one an epoch
    Basis basis = Basis::Assumed;
    std::vector<std::string> notes;
    std::uint64_t requestsPerPass = 0; ///< at time zero
};

} // namespace bouncescope
