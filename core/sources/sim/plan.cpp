#include "core/sources/sim/plan.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/machine/dma/path_choice.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/devices.h"
#include "core/run/scenario/hardware_settings.h"
#include "core/run/scenario/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

Epoch makeEpoch(Nanoseconds start, std::string label, const Scenario& settings) {
    const BootOutcome outcome = boot(settings.machine, settings.init);
    return {start,
            std::move(label),
            settings,
            outcome,
            verdictOf(settings, outcome),
            findPlatform(settings.machine.platform).hasApertures};
}

/// Adds the text if it is new. Returns its place.
std::size_t placeIn(std::vector<std::string>& texts, const std::string& text) {
    const auto place = static_cast<std::size_t>(std::ranges::find(texts, text) - texts.begin());
    if (place == texts.size()) {
        texts.push_back(text);
    }
    return place;
}

/// For the plan's latest epoch.
void addStage(Plan& plan) {
    const Epoch& epoch = plan.epochs.back();
    Stage stage{.costs = {epoch.settings.machine.platform, epoch.settings.costs},
                .workloads = planWorkloads(epoch.settings, epoch.boot)};
    for (const std::string& note : epoch.boot.notes) {
        placeIn(plan.notes, note);
    }
    // A later change may give such a setting its effect.
    if (plan.scenario.changes.empty()) {
        for (const std::string& note : notesOnIgnoredSettings(epoch.settings, epoch.boot)) {
            placeIn(plan.notes, note);
        }
    }
    for (const WorkloadPlan& workload : stage.workloads) {
        stage.deviceOfWorkload.push_back(
            static_cast<DeviceId>(placeIn(plan.deviceNames, workload.device.name)));
        if (workload.leakPercent > 0) {
            placeIn(
                plan.notes,
                fmt::format("The driver of {} is set to forget {}% of its unmaps. Only bounced mappings lose "
                            "slots, and a short run may be too short to be judged a leak.",
                            workload.device.name, workload.leakPercent));
        }
        for (const std::string& note : {workload.note, std::string(noteOn(workload.device.path))}) {
            if (!note.empty()) {
                placeIn(plan.notes, note);
            }
        }
    }
    stage.devicesSoFar = plan.deviceNames.size();
    plan.stages.push_back(std::move(stage));
}

std::uint64_t checkedRequestCount(const Stage& stage) {
    std::uint64_t requests = 0;
    std::uint64_t inFlight = 0;
    for (const WorkloadPlan& workload : stage.workloads) {
        requests += workload.requestsPerTask * workload.spec.tasks;
        inFlight += std::uint64_t{workload.lanesPerTask} * workload.spec.tasks;
    }
    if (inFlight > mostRequestsInFlight) {
        throw InputError(fmt::format(
            "the workloads keep {} requests in flight (tasks times depth or ring); the limit is {}",
            formatCount(inFlight), formatCount(mostRequestsInFlight)));
    }
    if (requests > mostRequests) {
        throw InputError(fmt::format("the workloads make {} requests; the limit is {}", formatCount(requests),
                                     formatCount(mostRequests)));
    }
    return requests;
}

bool needsRestart(const Change& change, const BootOutcome& before, const BootOutcome& after) {
    return before.pool != after.pool || before.restrictedPool != after.restrictedPool ||
           std::ranges::any_of(change.set, [](const Assignment& assignment) {
               return findSetting(assignment.key).applies == Applies::Restart;
           });
}

} // namespace

Plan::Plan(Scenario source) : scenario(std::move(source)) {
    Scenario settings = scenario;
    settings.changes.clear();
    epochs.push_back(makeEpoch(Nanoseconds{0}, "", settings));
    addStage(*this);
    requestsPerPass = checkedRequestCount(stages.back());
    for (const Change& change : scenario.changes) {
        for (const Assignment& assignment : change.set) {
            applyTimedSetting(settings, assignment);
        }
        epochs.push_back(makeEpoch(change.at, labelOf(change), settings));
        addStage(*this);
        stages.back().restarts = needsRestart(change, epochs[epochs.size() - 2].boot, epochs.back().boot);
        checkedRequestCount(stages.back());
    }
    basis = stages.front().costs.basis();
    for (const Stage& stage : stages) {
        basis = std::max(basis, stage.costs.basis());
        for (const WorkloadPlan& workload : stage.workloads) {
            basis = std::max(basis, workload.kind->bestBasis);
        }
    }
}

} // namespace bouncescope
