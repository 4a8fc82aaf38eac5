#pragma once

#include "core/run/scenario/setting_builder.h"

namespace bouncescope {

/// The `workload.*` rows of the settings table, made from what the drivers declare.
std::vector<Setting> workloadRows();

/// The `mount.type` row.
Setting mountTypeRow();
/// The `mount.device` row.
Setting mountDeviceRow();
/// The `mount.leak_percent` row.
Setting mountLeakRow();

} // namespace bouncescope
