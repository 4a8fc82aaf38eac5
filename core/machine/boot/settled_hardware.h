#pragma once

#include "core/machine/boot/boot_rule.h"

namespace bouncescope {

/// The platform's layout, with the page size and the bus limit that the scenario may choose there.
MemoryLayout layoutOf(const Platform& platform, const HardwareChoices& choices);

/// Takes the device tree's restricted pool from the bottom of `room`, if the machine has one.
void reserveRestrictedPool(const BootFacts& facts, const MachineConfig& machine, AddressRange& room,
                           BootOutcome& outcome);

/// Once the pools are made.
void settleHardware(const BootFacts& facts, const HardwareChoices& choices, BootOutcome& outcome);

} // namespace bouncescope
