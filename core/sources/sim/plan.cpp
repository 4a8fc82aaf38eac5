#include "core/sources/sim/plan.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/devices.h"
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

void addNote(std::vector<std::string>& notes, std::string note) {
    if (std::ranges::find(notes, note) == notes.end()) {
        notes.push_back(std::move(note));
    }
}

Stage makeStage(const Epoch& epoch, std::vector<std::string>& notes) {
    const Scenario& settings = epoch.settings;
    const KernelProfile& kernel = findKernel(settings.machine.kernel);
    const Platform& platform = findPlatform(settings.machine.platform);
    const MountOptions options = parseMountOptions(settings.mount.options, kernel);
    const NinepClient client(kernel, options, platform.pageSizedIounit);
    Stage stage{.costs = {platform.name, settings.costs},
                .forced = epoch.boot.forceBounce,
                .encrypted = platform.encrypted,
                .canMount = options.canMount(),
                .firstUse = client.firstUse()};
    for (const WorkloadSpec& spec : settings.workloads) {
        const DmaDevice device = deviceOf(settings, spec);
        stage.workloads.push_back(
            {spec, device, scriptOf(spec, client, true), scriptOf(spec, client, false),
             BlockRequests(spec, epoch.boot.hasPool() && mustBounce(device, epoch.boot))});
        if (usesNinep(spec.kind)) {
            stage.mountMessages = client.mount();
        }
        if (client.delaysWriteback() &&
            (spec.kind == WorkloadKind::Write || spec.kind == WorkloadKind::SmallFiles)) {
            addNote(notes, "With cache=loose this kernel keeps written data in its page cache; the later "
                           "writeback is not simulated.");
        }
    }
    return stage;
}

std::uint64_t checkedRequestCount(const Stage& stage) {
    std::uint64_t requests = 0;
    std::uint64_t inFlight = 0;
    for (const WorkloadPlan& workload : stage.workloads) {
        requests += workload.requestsPerTask() * workload.spec.tasks;
        inFlight += std::uint64_t{workload.lanesPerTask()} * workload.spec.tasks;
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
    return before.pool != after.pool || std::ranges::any_of(change.set, [](const Assignment& assignment) {
               return findSetting(assignment.key).applies == Applies::Restart;
           });
}

} // namespace

std::uint64_t WorkloadPlan::requestsPerTask() const {
    if (usesNinep(spec.kind)) {
        return messageCount(script);
    }
    return spec.kind == WorkloadKind::Block ? block.count() : spec.packets;
}

std::uint32_t WorkloadPlan::lanesPerTask() const {
    if (usesNinep(spec.kind)) {
        return 1;
    }
    return spec.kind == WorkloadKind::Block ? spec.depth : spec.ring;
}

Plan::Plan(Scenario source) : scenario(std::move(source)) {
    Scenario settings = scenario;
    settings.changes.clear();
    epochs.push_back(makeEpoch(Nanoseconds{0}, "", settings));
    stages.push_back(makeStage(epochs.back(), notes));
    requestsPerPass = checkedRequestCount(stages.back());
    for (const Change& change : scenario.changes) {
        for (const Assignment& assignment : change.set) {
            applyTimedSetting(settings, assignment);
        }
        epochs.push_back(makeEpoch(change.at, labelOf(change), settings));
        stages.push_back(makeStage(epochs.back(), notes));
        stages.back().restarts = needsRestart(change, epochs[epochs.size() - 2].boot, epochs.back().boot);
        checkedRequestCount(stages.back());
    }
    basis = stages.front().costs.basis();
    for (const Stage& stage : stages) {
        basis = std::max(basis, stage.costs.basis());
    }
}

} // namespace bouncescope
