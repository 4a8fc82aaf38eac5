#include "core/run/scenario/devices.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace bouncescope {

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
    return plans;
}

} // namespace bouncescope
