#include "core/run/scenario/devices.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

/// A device that finds no room for a pool of its own shares the default one.
void assignPools(std::vector<WorkloadPlan>& plans, const BootOutcome& boot) {
    std::vector<std::string_view> names;
    for (WorkloadPlan& plan : plans) {
        DmaDevice& device = plan.device;
        if (device.takes<RestrictedPath>()) {
            device.pool = 1;
        } else if (boot.poolPerDevice && !device.takes<BypassPath>()) {
            const auto nth = static_cast<std::size_t>(std::ranges::find(names, device.name) - names.begin());
            if (nth == names.size()) {
                names.emplace_back(device.name);
            }
            const std::size_t number = nth + (boot.hasRestrictedPool() ? 1 : 0);
            if (nth > 0 && boot.poolApart(number).slotCount > 0) {
                device.pool = static_cast<PoolIndex>(number);
            } else if (nth > 0) {
                plan.note +=
                    fmt::format("{}Low memory has no room for a pool for {}, so it shares the first.",
                                plan.note.empty() ? "" : " ", device.name);
            }
        }
    }
}

} // namespace

std::vector<WorkloadPlan> planWorkloads(const Scenario& settings, const BootOutcome& boot) {
    const KernelProfile kernel = resolveKernel(settings.machine.kernel);
    const Platform& platform = findPlatform(settings.machine.platform);
    std::vector<WorkloadPlan> plans;
    plans.reserve(settings.workloads.size());
    for (const WorkloadSpec& spec : settings.workloads) {
        const WorkloadPlan& added =
            plans.emplace_back(WorkloadContext{spec, settings.mount, kernel, platform, boot});
        for (const WorkloadPlan& other : plans) {
            if (other.device.name == added.device.name && other.kind->hardware() != added.kind->hardware()) {
                throw InputError(fmt::format(
                    "workloads of kind {} and {} cannot share the device {}; give one of them another name",
                    other.spec.kind, spec.kind, inQuotes(added.device.name)));
            }
        }
    }
    assignPools(plans, boot);
    return plans;
}

} // namespace bouncescope
