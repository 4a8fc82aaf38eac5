#include "core/machine/devices/driver.h"

#include "core/machine/devices/host.h"

namespace bouncescope {

Nanoseconds Submission::withJitter(Nanoseconds time) const {
    return jittered(time, costs.value(Cost::JitterPercent), random);
}

Nanoseconds Submission::workAt(Cost service, Cost rate) const {
    return withJitter(costs.time(service) + costs.timeToMove(size, rate) + extraWork);
}

} // namespace bouncescope
