#include "ui/session/sampling.h"

#include "ui/session/path_timing.h"

#include <algorithm>

namespace bouncescope {
namespace {

/// The first failure under the present settings that the previous sample has not already passed.
std::optional<RequestId> recentFailure(const Run& run, const Instant& now, const SampledRequest* previous) {
    const Epoch* epoch = run.epochAt(now.time);
    const Nanoseconds epochStart = epoch != nullptr ? epoch->start : Nanoseconds{0};
    Nanoseconds from = std::max(epochStart, now.time / 2);
    if (previous == nullptr || !previous->detail.failure) {
        from = epochStart;
    }
    if (previous != nullptr && previous->detail.record.end < now.time) {
        from = std::max(from, previous->detail.record.end + Nanoseconds{1});
    }
    const auto position = run.requests.firstFailure(run.requests.between(from, now.time));
    if (position && run.requests.at(*position).start() >= epochStart) {
        return run.requests.at(*position).id;
    }
    for (const RequestRecord& record : now.inFlight) {
        if (record.failure != FailureCause::None && record.start() > epochStart) {
            return record.id;
        }
    }
    return std::nullopt;
}

/// A restart mounts the share again, and those messages say nothing about the workload.
RequestId firstAfterMounting(const Run& run, RequestId id) {
    const auto isMounting = [](const std::optional<RequestDetail>& request) {
        return request && !request->failure && isHandshake(request->record.kind);
    };
    const RequestId last = id + 2;
    while (id < last && isMounting(run.details->request(id))) {
        ++id;
    }
    return id;
}

std::optional<RequestId> lastEndedBy(const Run& run, Nanoseconds time) {
    const Position after = run.requests.firstAfter(time);
    return after > run.requests.held().first ? std::optional{run.requests.at(after - 1).id} : std::nullopt;
}

std::optional<RequestId> chosenId(const Run& run, Nanoseconds time, const SampleChoice& choice,
                                  const SampledRequest* previous) {
    using Rule = SampleChoice::Rule;
    if (choice.rule == Rule::ById) {
        return choice.id;
    }
    if (choice.rule == Rule::Previous) {
        return lastEndedBy(run, previous != nullptr ? previous->detail.issued : time);
    }
    const Instant now = run.details->instantAt(time);
    if (choice.rule == Rule::Next && previous != nullptr && !now.inFlight.empty()) {
        // A task issues its next request at the very instant when its last one ends.
        const RequestId newest = std::ranges::max(now.inFlight, {}, &RequestRecord::id).id;
        if (newest == previous->detail.record.id + 1) {
            return newest;
        }
    }
    if (choice.rule == Rule::FailureOrNext) {
        const auto failure = recentFailure(run, now, previous);
        return failure ? *failure : firstAfterMounting(run, time.count() == 0 ? 1 : now.nextRequest);
    }
    if (choice.rule == Rule::Current && !now.inFlight.empty()) {
        return std::ranges::min(now.inFlight, {}, &RequestRecord::id).id;
    }
    return now.nextRequest;
}

} // namespace

std::shared_ptr<const SampledRequest> takeSample(const Run& run, Nanoseconds time, const SampleChoice& choice,
                                                 const SampledRequest* previous) {
    for (const auto id : {chosenId(run, time, choice, previous),
                          previous != nullptr && choice.rule != SampleChoice::Rule::Current
                              ? std::optional{previous->detail.record.id}
                              : std::nullopt,
                          lastEndedBy(run, time)}) {
        if (auto detail = id ? run.details->request(*id) : std::nullopt) {
            Instant meanwhile = run.details->instantAt(timeAtProgress(*detail, 2));
            return std::make_shared<const SampledRequest>(
                SampledRequest{std::move(*detail), std::move(meanwhile)});
        }
    }
    return nullptr;
}

} // namespace bouncescope
