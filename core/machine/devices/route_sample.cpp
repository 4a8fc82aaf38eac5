#include "core/machine/devices/route_sample.h"

namespace bouncescope {

RouteSample sampleRoutes(const WorkloadPlan& plan, const BootOutcome& boot, const CostModel& costs) {
    if (!plan.device.routesByShape() || !plan.obstacle.empty()) {
        return {routingOfBuffers(plan.device, boot)};
    }
    constexpr std::size_t enoughMappings = 2048;
    BufferAllocator buffers(boot);
    Device device(*plan.kind, costs);
    const DeviceTask task = device.addTask(plan, true, buffers);
    std::vector<Address> lanes;
    RouteSample sample;
    std::size_t direct = 0;
    std::vector<Mapping> mappings;
    for (std::size_t seen = 0, request = 0; seen < enoughMappings && request < enoughMappings; ++request) {
        const std::optional<Order> order = device.takeOrder(plan, task, false);
        if (!order) {
            break;
        }
        if (lanes.size() < std::size_t{plan.lanesPerTask} * plan.spec.tasks) {
            lanes.push_back(buffers.take(plan.laneBuffer));
        }
        mappings.clear();
        device.appendMappings(plan, task, lanes[request % lanes.size()], order->useful, mappings);
        for (const Mapping& mapping : mappings) {
            const Routing routing = plan.device.route(mapping.address, mapping.size, mapping.direction);
            direct += routing.route == Route::Direct ? 1 : 0;
            sample.routing = routing.route > sample.routing.route ? routing : sample.routing;
        }
        seen += mappings.size();
        device.requestEnded(plan, task, false);
    }
    sample.isPartly = direct > 0 && sample.routing.route != Route::Direct;
    return sample;
}

} // namespace bouncescope
