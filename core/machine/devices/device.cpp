#include "core/machine/devices/device.h"

#include "core/base/error.h"
#include "core/machine/dma/path_choice.h"

#include <fmt/format.h>

namespace bouncescope {
namespace {

DmaDevice platformDeviceFor(const DeviceKind& kind, const WorkloadContext& context) {
    const Platform& platform = context.platform;
    const auto own = platform.devices.find(kind.hardware());
    if (own == platform.devices.end()) {
        throw InputError(fmt::format("the platform {} has no device for a workload of kind {}", platform.name,
                                     context.spec.kind));
    }
    const std::string& given = kind.usesMount ? context.mount.device : context.spec.device;
    const bool isOwn = given.empty() || given == own->second.name;
    const Attachment attachment = kind.usesMount
                                      ? Attachment{context.mount.untrusted, context.mount.restricted}
                                      : Attachment{context.spec.untrusted, context.spec.restricted};
    return {.name = isOwn ? own->second.name : given,
            .logName = isOwn ? own->second.logName : given,
            .mask = maskOf(own->second, kind.usesMount ? context.mount.dmaBits : context.spec.dmaBits,
                           context.boot),
            .path = choosePath(attachment, context.kernel, platform, context.boot)};
}

/// Calls `use` with the driver, and with the plan's work in that driver's own type.
template <typename AnyDriver, typename Use>
decltype(auto) withWork(AnyDriver& any, const WorkloadPlan& plan, Use use) {
    return std::visit(
        [&](auto& driver) -> decltype(auto) {
            return use(driver, std::get<typename std::remove_cvref_t<decltype(driver)>::Work>(plan.work));
        },
        any);
}

} // namespace

WorkloadPlan::WorkloadPlan(const WorkloadContext& context)
    : spec(context.spec), kind(&deviceKindOf(spec, context.mount)) {
    device = platformDeviceFor(*kind, context);
    leakPercent = kind->usesMount ? context.mount.leakPercent : spec.leakPercent;
    queueEntries = kind->ringEntries;
    queues = queueEntries > 0 ? 1 : 0;
    Drivers::with(*kind,
                  [&]<typename Driver>(std::type_identity<Driver>) { work = Driver::plan(context, *this); });
}

Device::Device(const DeviceKind& kind, const CostModel& costs) : driver_(driverFor(kind, costs)) {}

Drivers::Any Device::driverFor(const DeviceKind& kind, const CostModel& costs) {
    std::optional<Drivers::Any> made;
    Drivers::with(kind, [&]<typename Driver>(std::type_identity<Driver>) { made.emplace(Driver(costs)); });
    return std::move(made).value();
}

DeviceTask Device::addTask(const WorkloadPlan& plan, bool isFirst, BufferAllocator& buffers) {
    return withWork(driver_, plan,
                    [&](auto& driver, const auto& work) { return driver.addTask(work, isFirst, buffers); });
}

void Device::resumeTask(const WorkloadPlan& plan, DeviceTask task, const Device& before,
                        const WorkloadPlan& planBefore, DeviceTask taskBefore, bool loops) {
    if (plan.kind != planBefore.kind) {
        return;
    }
    withWork(driver_, plan, [&]<typename Driver, typename Work>(Driver& driver, const Work& work) {
        driver.resumeTask(work, task, std::get<Driver>(before.driver_), std::get<Work>(planBefore.work),
                          taskBefore, loops);
    });
}

void Device::startTask(const WorkloadPlan& plan, DeviceTask task, Nanoseconds now) {
    withWork(driver_, plan, [&](auto& driver, const auto& work) {
        if constexpr (requires { driver.startTask(work, task, now); }) {
            driver.startTask(work, task, now);
        }
    });
}

bool Device::hasFinishedPass(const WorkloadPlan& plan, DeviceTask task) const {
    return withWork(driver_, plan,
                    [&](const auto& driver, const auto& work) { return driver.hasFinishedPass(work, task); });
}

void Device::connect(const WorkloadPlan& plan, DmaLayer& dma) {
    withWork(driver_, plan, [&](auto& driver, const auto& work) { driver.connect(work, plan.device, dma); });
}

bool Device::isConnected() const {
    return std::visit([](const auto& driver) { return driver.isConnected(); }, driver_);
}

std::optional<Order> Device::takeOrder(const WorkloadPlan& plan, DeviceTask task, bool loops) {
    return withWork(driver_, plan,
                    [&](auto& driver, const auto& work) { return driver.takeOrder(work, task, loops); });
}

void Device::appendMappings(const WorkloadPlan& plan, DeviceTask task, Address laneBuffer, Bytes size,
                            std::vector<Mapping>& mappings) const {
    withWork(driver_, plan, [&](const auto& driver, const auto& work) {
        driver.appendMappings(work, task, laneBuffer, size, mappings);
    });
}

FailureResponse Device::mappingFailed(const WorkloadPlan& plan, FailureCause cause) {
    return withWork(driver_, plan,
                    [&](auto& driver, const auto& work) { return driver.mappingFailed(work, cause); });
}

Nanoseconds Device::submit(const WorkloadPlan& plan, DeviceTask task, Submission submission) {
    Nanoseconds moved = submission.now;
    // A posted buffer asks nothing of the device yet, so its driver paces the data that comes.
    if (!plan.kind->postsBuffers) {
        const CostModel& costs = submission.costs;
        submission.now = std::max(submission.now, takesNextAt_);
        moved = submission.now + costs.timeToMove(submission.size, plan.bandwidth);
        takesNextAt_ = std::max(moved, submission.now + costs.timeForOne(plan.operations));
    }
    return std::max(moved, withWork(driver_, plan, [&](auto& driver, const auto& work) {
                        return driver.submit(work, task, submission);
                    }));
}

bool Device::requestEnded(const WorkloadPlan& plan, DeviceTask task, bool failed) {
    return withWork(driver_, plan,
                    [&](auto& driver, const auto& work) { return driver.requestEnded(work, task, failed); });
}

} // namespace bouncescope
