#include "core/machine/devices/driver.h"

#include "core/machine/devices/host.h"

namespace bouncescope {

void setQueues(WorkloadOutline& outline, std::uint32_t queues, std::uint32_t entries) {
    constexpr std::uint32_t unlimited = ~std::uint32_t{0};
    outline.queues = queues;
    outline.queueEntries = entries == 0 && queues > 0 ? unlimited : entries;
}

Nanoseconds Submission::withJitter(Nanoseconds time) const {
    return jittered(time, costs.value(Cost::JitterPercent), random);
}

Nanoseconds Submission::workAt(Cost service, Cost rate) const {
    return withJitter(costs.time(service) + costs.timeToMove(size, rate) + extraWork);
}

} // namespace bouncescope
