#pragma once

#include "core/machine/devices/host.h"
#include "core/run/result/trail.h"
#include "core/sources/sim/contention.h"
#include "core/sources/sim/log_limiter.h"
#include "core/sources/sim/plan.h"

namespace bouncescope {

/// What a lane does when it next runs.
enum class Step : std::uint8_t {
    Begin,
    Prepare,
    TakeRingEntry,
    ResumeAfterRing,
    TakeDeviceLock,
    Map,
    Submit,
    Interrupt,
    Complete,
    CopyOut,
    Free,
    Finish,
    Retry,
    Remount,
    Idle,
};

/// One task's progress through its workload.
struct Task {
    std::uint32_t workload = 0;
    CpuId cpu = 0;
    bool first = true;         ///< of its workload
    ScriptCursor script;       ///< for 9p
    std::uint64_t started = 0; ///< disk requests issued, or packets given a buffer
    std::uint64_t finished = 0;
    Nanoseconds nextPacket{};
    bool done = false;

    [[nodiscard]] const Script& scriptIn(const WorkloadPlan& plan) const {
        return first ? plan.script : plan.laterTasksScript;
    }
};

/// Room for one request in flight. A 9p task has one, a disk task one for each step of its queue's
/// depth, and a network task one for each buffer of its ring.
struct Lane {
    std::uint32_t task = 0;
    std::uint32_t stage = 0; ///< in force when the request began
    TaskBuffers buffers;
    Step step = Step::Begin;
    bool busy = false;
    bool scripted = false;     ///< its message is the task's own, not the mount's
    bool awaitsPacket = false; ///< a packet is on its way to its buffer
    bool keepsMapping = false; ///< it synced its buffer instead of unmapping it
    bool willRetry = false;
    std::uint32_t next = 0; ///< the mapping that it works on
    Phase waitPhase = Phase::Guest;
    Nanoseconds waitingSince{};
    RequestDetail request;
};

/// The simulated machine between two restarts.
struct Guest {
    Guest(const Epoch& epoch, const Stage& stage);

    /// Sends the mount's own messages, which are neither timed nor counted. If one would fail, it is
    /// left for the workload to send, so that the failure shows.
    void mount(const Stage& stage);

    DmaLayer dma;
    std::vector<AreaLock> areaLocks;
    Nanoseconds growsAt = never;
    std::vector<WaitQueue> cpus;
    WaitQueue deviceLock;
    WaitQueue ring;
    ServerThreads ninepServer;
    ServerThreads disk;
    Apertures apertures;
    bool connected = true;
    std::optional<Message> mountMessage; ///< goes before the next request of the workload
    LogLimiter logLimiter;
    std::optional<MappingFailure> lastFailure;
    Trail trail;
    std::vector<Task> tasks;
    std::vector<Lane> lanes;
};

} // namespace bouncescope
