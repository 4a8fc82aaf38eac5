#pragma once

#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"

namespace bouncescope {

/// The `patch.*` rows: what if the kernel were different?
std::vector<Setting> patchRows();

inline bool isPatchKey(std::string_view key) {
    return key.starts_with(keys::patchPrefix);
}

/// Empty if it has an effect, and for any other key.
std::string whyPatchHasNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key);

} // namespace bouncescope
