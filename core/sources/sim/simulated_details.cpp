#include "core/sources/sim/simulated_details.h"

namespace bouncescope {
namespace {

constexpr std::uint64_t unlimitedSteps = ~std::uint64_t{0};
constexpr std::uint64_t stepsBetweenLooks = 32;

class RequestVisitor final : public SimulationObserver {
public:
    explicit RequestVisitor(std::function<bool(const RequestDetail&)> visit) : visit_(std::move(visit)) {}

    void requestEnded(const RequestDetail& request) override { wantsMore_ = wantsMore_ && visit_(request); }
    [[nodiscard]] bool wantsMore() const { return wantsMore_; }

private:
    std::function<bool(const RequestDetail&)> visit_;
    bool wantsMore_ = true;
};

} // namespace

Simulation SimulatedDetails::resume(const Checkpoint& checkpoint) const {
    Simulation simulation = checkpoint.resume();
    simulation.adopt(plan_);
    return simulation;
}

Instant SimulatedDetails::instantAt(Nanoseconds time) const {
    time = std::clamp(time, Nanoseconds{0}, plan_->scenario.until.value_or(latestTime));
    const Checkpoint& checkpoint = checkpoints_.lastBy(time);
    const std::scoped_lock lock(head_->mutex);
    auto& simulation = head_->simulation;
    if (!simulation || simulation->now() > time || simulation->now() < checkpoint.now()) {
        simulation = resume(checkpoint);
    }
    SimulationObserver nobody;
    simulation->advance(time, unlimitedSteps, nobody);
    return simulation->instant();
}

Simulation SimulatedDetails::resumeBefore(RequestId id) const {
    const Checkpoint& checkpoint = checkpoints_.lastBefore(id);
    const std::scoped_lock lock(head_->mutex);
    const auto& head = head_->simulation;
    return head && head->nextRequest() <= id && head->now() > checkpoint.now() ? *head : resume(checkpoint);
}

std::optional<RequestDetail> SimulatedDetails::request(RequestId id) const {
    // Bounds the wait for a request that never ends, or that lies far beyond the run so far.
    constexpr std::uint64_t patience = 2'000'000;
    Simulation simulation = resumeBefore(id);
    const std::uint64_t giveUpAt = std::max(simulation.stepsTaken(), stepsSimulated_) + patience;
    std::optional<RequestDetail> found;
    RequestVisitor visitor([&](const RequestDetail& request) {
        if (request.record.id == id) {
            found = request;
        }
        return !found;
    });
    while (id > 0 && !found && simulation.stepsTaken() < giveUpAt &&
           !simulation.advance(latestTime, stepsBetweenLooks, visitor)) {
    }
    return found ? found : simulation.requestInFlight(id);
}

void SimulatedDetails::forEachRequest(Nanoseconds from, Nanoseconds to,
                                      const std::function<bool(const RequestDetail&)>& visit) const {
    Simulation simulation = resume(checkpoints_.lastBy(from - Nanoseconds{1}));
    RequestVisitor visitor([&](const RequestDetail& request) {
        return request.record.end < from || request.record.outcome == Outcome::Cancelled || visit(request);
    });
    to = std::min(to, plan_->scenario.until.value_or(latestTime));
    while (visitor.wantsMore() && !simulation.advance(to, stepsBetweenLooks, visitor)) {
    }
}

void SimulatedDetails::forEachMapping(Nanoseconds from, Nanoseconds to,
                                      const std::function<void(const MappingDetail&)>& visit) const {
    Simulation simulation = resume(checkpoints_.lastBy(from - Nanoseconds{1}));
    SimulationObserver observer;
    observer.mappingEnded = [&](const MappingDetail& detail) {
        if (simulation.now() >= from) {
            visit(detail);
        }
    };
    simulation.advance(std::min(to, plan_->scenario.until.value_or(latestTime)), unlimitedSteps, observer);
    std::ranges::for_each(simulation.liveMappings(), visit);
}

} // namespace bouncescope
