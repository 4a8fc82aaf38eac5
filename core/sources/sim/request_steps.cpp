#include "core/machine/devices/virtio_ring.h"
#include "core/sources/sim/simulation.h"

#include <fmt/format.h>

#include <limits>

namespace bouncescope {
namespace {

bool onVirtio(const Lane& lane) {
    return isNinep(lane.request.record.kind);
}

std::string_view deviceNameOf(MessageKind kind) {
    if (isNinep(kind)) {
        return "virtio-pci 0000:00:02.0";
    }
    return kind == MessageKind::Receive ? "net 0000:00:08.0" : "disk 0000:00:07.0";
}

/// A request that retries for long can outgrow its record's fields.
template <typename Field>
void addSaturating(Field& field, std::uint64_t amount) {
    field = static_cast<Field>(std::min<std::uint64_t>(field + amount, std::numeric_limits<Field>::max()));
}

} // namespace

Nanoseconds Simulation::runStep(Lane& lane) {
    switch (lane.step) {
    case Step::Begin:
        return begin(lane);
    case Step::Prepare:
        return prepare(lane);
    case Step::TakeRingEntry:
        if (acquire(lane, guest_.ring, Phase::RingWait, Step::TakeDeviceLock) == never) {
            lane.step = Step::ResumeAfterRing;
            release(cpuOf(lane));
            return never;
        }
        [[fallthrough]];
    case Step::TakeDeviceLock:
        return acquire(lane, guest_.deviceLock, Phase::LockWait, Step::Map);
    case Step::ResumeAfterRing:
        return acquire(lane, cpuOf(lane), Phase::Guest, Step::TakeDeviceLock);
    case Step::Map:
        return map(lane);
    case Step::Submit:
        return submit(lane);
    case Step::Interrupt:
        lane.next = 0;
        return acquire(lane, cpuOf(lane), Phase::Guest, onVirtio(lane) ? Step::Complete : Step::CopyOut);
    case Step::Complete:
        return acquire(lane, guest_.deviceLock, Phase::LockWait, Step::CopyOut);
    case Step::CopyOut:
        return copyOut(lane);
    case Step::Free:
        return free(lane);
    case Step::Finish:
        return finish(lane);
    case Step::Retry:
        return retry(lane);
    case Step::Remount:
        if (!guest_.connected) {
            guest_.mount(plan_->stages[lane.stage]);
        }
        return begin(lane);
    case Step::Idle:
        break;
    }
    return never;
}

Nanoseconds Simulation::acquire(Lane& lane, WaitQueue& queue, Phase waitPhase, Step then) {
    lane.step = then;
    lane.waitPhase = waitPhase;
    lane.waitingSince = now_;
    return queue.acquire(indexOf(lane)) ? now_ : never;
}

void Simulation::release(WaitQueue& queue) {
    if (const auto next = queue.release()) {
        Lane& lane = guest_.lanes[*next];
        const Nanoseconds waited = now_ - lane.waitingSince;
        lane.request.phases[lane.waitPhase] += waited;
        // A lock is waited for by spinning; a CPU or a ring entry by sleeping.
        totals_.systemTime += lane.waitPhase == Phase::LockWait ? waited : Nanoseconds{0};
        schedule(*next, now_);
    }
}

Nanoseconds Simulation::spend(Lane& lane, Phase phase, Nanoseconds duration) {
    lane.request.phases[phase] += duration;
    totals_.systemTime += duration;
    return duration;
}

Nanoseconds Simulation::holdArea(Lane& lane, std::uint32_t area, Nanoseconds arrival, Phase phase,
                                 Nanoseconds duration) {
    const Nanoseconds wait = guest_.areaLocks[area].hold(arrival, duration, lane.request.cpu,
                                                         costsOf(lane).time(Cost::LockHandover));
    return arrival + spend(lane, Phase::LockWait, wait) + spend(lane, phase, duration);
}

Nanoseconds Simulation::begin(Lane& lane) {
    std::vector<Mapping> mappings = std::move(lane.request.mappings);
    mappings.resize(lane.keepsMapping ? 1 : 0);
    lane.request = {.issued = now_,
                    .cpu = guest_.tasks[lane.task].cpu,
                    .task = lane.task,
                    .mappings = std::move(mappings)};
    lane.step = Step::Idle;
    if ((draining_ != Draining::No || tasksLeft_ == 0) && !lane.keepsMapping) {
        return never;
    }
    lane.stage = draining_ == Draining::No ? stage_ : lane.stage;
    if (!takeWork(lane)) {
        return never;
    }
    lane.request.record.id = nextRequest_++;
    lane.busy = true;
    lane.next = 0;
    ++busyLanes_;
    return acquire(lane, cpuOf(lane), Phase::Guest, Step::Prepare);
}

Nanoseconds Simulation::prepare(Lane& lane) {
    const CostModel& costs = costsOf(lane);
    RequestDetail& request = lane.request;
    Nanoseconds time =
        now_ + spend(lane, Phase::Guest, costs.time(onVirtio(lane) ? Cost::GuestWork : Cost::DriverWork));
    lane.step = onVirtio(lane) ? Step::TakeRingEntry : Step::Map;
    if (onVirtio(lane) && !guest_.connected) {
        request.record.outcome = Outcome::Disconnected;
        request.mappings.clear();
        lane.step = Step::Finish;
    } else if (lane.keepsMapping) {
        Mapping& kept = request.mappings.front();
        kept.copiedIn = kept.copiedOut = 0_B;
        time += spend(lane, Phase::CopyIn, costs.timeToCopy(DmaLayer::syncForDevice(kept, kept.size)));
        request.record.bounced = kept.bounced();
        lane.step = Step::Submit;
    }
    return time;
}

Nanoseconds Simulation::map(Lane& lane) {
    const Stage& stage = plan_->stages[lane.stage];
    const CostModel& costs = stage.costs;
    RequestDetail& request = lane.request;
    Mapping& mapping = request.mappings[lane.next++];
    guest_.dma.map(mapping, workloadOf(lane).device, request.cpu, stage.forced);

    Nanoseconds time = now_;
    const auto visits = guest_.dma.visits();
    for (const AreaVisit& visit : visits) {
        const std::uint32_t touched = visit.examined + (&visit == &visits.back() ? mapping.run.length : 0);
        time = holdArea(lane, visit.area, time, Phase::Search,
                        costs.time(Cost::SearchFixed) + costs.time(Cost::SearchPerSlot) * touched);
    }
    time += spend(lane, Phase::CopyIn, costs.timeToCopy(mapping.copiedIn));

    ++totals_.mappings;
    totals_.copiedIn += mapping.copiedIn;
    addSaturating(request.record.mappings, 1);
    addSaturating(request.record.copiedIn, mapping.copiedIn.count());
    if (mapping.route == Route::Failed) {
        failMap(lane, mapping);
        return time;
    }
    mapping.mappedAt = now_;
    if (mapping.bounced()) {
        request.record.bounced = true;
        ++totals_.bouncedMappings;
        peakSinceLastRequest_ = std::max(peakSinceLastRequest_, guest_.dma.pool().used());
        totals_.peakSlots = std::max(totals_.peakSlots, peakSinceLastRequest_);
    }
    if (mapping.route == Route::OneOffPool) {
        guest_.growsAt = std::min(guest_.growsAt, now_ + costs.time(Cost::PoolGrowth));
    }
    if (lane.next == request.mappings.size()) {
        stopRetrying(lane);
        lane.step = Step::Submit;
        time += spend(lane, Phase::Kick,
                      request.record.kind == MessageKind::Receive ? Nanoseconds{0} : costs.time(Cost::Kick));
    }
    return time;
}

void Simulation::failMap(Lane& lane, const Mapping& mapping) {
    RequestDetail& request = lane.request;
    const WorkloadPlan& workload = workloadOf(lane);
    request.failure = guest_.lastFailure = guest_.dma.failureOf(mapping, workload.device, now_);
    request.record.failure = mapping.failure;
    ++totals_.failedMappings;
    ++totals_.failuresByCause.at(static_cast<std::size_t>(mapping.failure));

    const bool patientDisk = workload.spec.kind == WorkloadKind::Block && workload.spec.retries;
    if (!patientDisk || mapping.failure == FailureCause::NoPool ||
        mapping.failure == FailureCause::AddressOverflow) {
        logFailure(lane, mapping);
    }
    if (patientDisk || workload.spec.kind == WorkloadKind::Network) {
        retryingLanes_ += std::exchange(lane.willRetry, true) ? 0 : 1;
    } else {
        request.record.outcome = Outcome::Failed;
    }
    guest_.connected = guest_.connected && !onVirtio(lane);
    request.mappings.resize(lane.next);
    lane.next = 0;
    lane.step = request.mappings.size() > 1 ? Step::CopyOut : Step::Finish;
}

void Simulation::logFailure(const Lane& lane, const Mapping& mapping) {
    if (mapping.failure == FailureCause::PrivateMemory) {
        return;
    }
    const LogLimiter::Decision decision = guest_.logLimiter.admit(mapping.failure, now_);
    if (decision.suppressed > 0) {
        remark(fmt::format("swiotlb_tbl_map_single: {} callbacks suppressed", decision.suppressed), true);
    }
    if (decision.prints) {
        remark(fmt::format("{}: {}", deviceNameOf(lane.request.record.kind),
                           guest_.dma.kernelMessageFor(mapping, workloadOf(lane).device)),
               true);
        if (onVirtio(lane)) {
            remark("the request ends with -EIO, and the 9p client disconnects");
        }
    }
}

Nanoseconds Simulation::submit(Lane& lane) {
    RequestDetail& request = lane.request;
    if (onVirtio(lane)) {
        release(guest_.deviceLock);
    }
    release(cpuOf(lane));
    lane.step = Step::Interrupt;
    if (request.record.kind == MessageKind::Receive) {
        return post(lane);
    }
    const CostModel& costs = costsOf(lane);
    const Epoch& epoch = plan_->epochs[lane.stage];
    if (epoch.hasApertures) {
        request.apertures = guest_.apertures.open(request.mappings, epoch.settings.apertureCache);
        totals_.apertures += request.apertures;
    }
    const Nanoseconds work = costs.time(onVirtio(lane) ? Cost::HostService : Cost::DiskService) +
                             costs.timeToMove(Bytes{request.record.usefulBytes},
                                              onVirtio(lane) ? Cost::HostRate : Cost::DiskRate) +
                             costs.time(Cost::Aperture) * request.apertures;
    const Nanoseconds done =
        (onVirtio(lane) ? guest_.ninepServer : guest_.disk).serve(now_, withJitter(lane, work));
    request.phases[Phase::Host] += done - now_;
    return done;
}

/// Packets fill the ring's buffers in the order in which they were posted.
Nanoseconds Simulation::post(Lane& lane) {
    Task& task = guest_.tasks[lane.task];
    const WorkloadSpec& spec = workloadOf(lane).spec;
    if (draining_ != Draining::No) {
        cancel(lane);
        return now_;
    }
    if (!plan_->scenario.loop && task.started >= spec.packets) {
        return never;
    }
    ++task.started;
    lane.awaitsPacket = true;
    const Nanoseconds arrival = std::max(task.nextPacket, now_);
    task.nextPacket = arrival + withJitter(lane, spec.interval);
    return arrival;
}

Nanoseconds Simulation::copyOut(Lane& lane) {
    RequestDetail& request = lane.request;
    Mapping& mapping = request.mappings[unmapIndex(request.mappings, lane.next)];
    const Bytes copied = DmaLayer::syncForCpu(mapping, mapping.size);
    totals_.copiedOut += copied;
    addSaturating(request.record.copiedOut, copied.count());
    lane.keepsMapping = lane.awaitsPacket && workloadOf(lane).spec.reusesBuffers;
    lane.step = lane.keepsMapping ? Step::Finish : Step::Free;
    return now_ + spend(lane, Phase::CopyOut, costsOf(lane).timeToCopy(copied));
}

Nanoseconds Simulation::free(Lane& lane) {
    RequestDetail& request = lane.request;
    Mapping& mapping = request.mappings[unmapIndex(request.mappings, lane.next++)];
    // A failed mapping is last, and has nothing to undo.
    const std::size_t mapped =
        request.mappings.size() - (request.mappings.back().route == Route::Failed ? 1 : 0);
    lane.step = lane.next < mapped ? Step::CopyOut : Step::Finish;
    mapping.freedAt = now_;
    guest_.dma.unmap(mapping);
    if (mapping.route != Route::Bounced) {
        return now_;
    }
    guest_.trail.add(mapping, request.record.id, request.record.kind, totals_.requests);
    const CostModel& costs = costsOf(lane);
    return holdArea(lane, guest_.dma.pool().areaOf(mapping.run.first), now_, Phase::Free,
                    costs.time(Cost::Free) + costs.time(Cost::SearchPerSlot) * mapping.run.length);
}

Nanoseconds Simulation::finish(Lane& lane) {
    if (onVirtio(lane) && lane.request.record.outcome != Outcome::Disconnected) {
        release(guest_.deviceLock);
        release(guest_.ring);
    }
    release(cpuOf(lane));
    if (lane.willRetry) {
        lane.step = Step::Retry;
        lane.waitingSince = now_;
        checkForStall();
        return now_ + (draining_ == Draining::No ? withJitter(lane, costsOf(lane).time(Cost::RetryDelay))
                                                 : Nanoseconds{0});
    }
    endRequest(lane);
    if (lane.step == Step::Remount) {
        return now_ + costsOf(lane).time(Cost::RemountDelay);
    }
    const WorkloadSpec& spec = workloadOf(lane).spec;
    return now_ + (spec.kind == WorkloadKind::Block ? spec.pause : Nanoseconds{0});
}

Nanoseconds Simulation::retry(Lane& lane) {
    RequestDetail& request = lane.request;
    request.phases[Phase::RetryWait] += now_ - lane.waitingSince;
    if (draining_ != Draining::No) {
        request.record.outcome = Outcome::Cancelled;
        stopRetrying(lane);
        endRequest(lane);
        return never;
    }
    ++request.retries;
    ++totals_.retries;
    // A retry is a new attempt, under the settings of its own time.
    lane.stage = stage_;
    lane.next = 0;
    request.mappings.clear();
    appendMappings(request.mappings, workloadOf(lane).spec, lane.buffers.payload,
                   Bytes{request.record.usefulBytes});
    return acquire(lane, cpuOf(lane), Phase::Guest, Step::Prepare);
}

void Simulation::stopRetrying(Lane& lane) {
    retryingLanes_ -= std::exchange(lane.willRetry, false) ? 1 : 0;
}

void Simulation::cancel(Lane& lane) {
    lane.request.record.outcome = Outcome::Cancelled;
    lane.awaitsPacket = false;
}

void Simulation::endRequest(Lane& lane) {
    RequestRecord& record = lane.request.record;
    record.end = now_;
    record.latency = lane.request.phases.total();
    record.usefulBytes = record.failed() ? 0 : record.usefulBytes;
    lane.busy = false;
    lane.awaitsPacket = false;
    lane.step = Step::Idle;
    --busyLanes_;
    if (record.outcome != Outcome::Cancelled) {
        record.slotsInUse = std::exchange(peakSinceLastRequest_, guest_.dma.pool().used());
        ++totals_.requests;
        totals_.failedRequests += record.failed() ? 1 : 0;
        ++totals_.messages[static_cast<std::size_t>(record.kind)];
        totals_.useful += Bytes{record.usefulBytes};
        totals_.phases += lane.request.phases;
        fruitlessRetries_ = 0;
        reportToTask(lane);
    }
    observer_->requestEnded(lane.request);
}

} // namespace bouncescope
