#pragma once

#include "core/machine/kernel/kernel_profile.h"

#include <nlohmann/json_fwd.hpp>

namespace bouncescope {

/// What the release was taken to mean, and what its model rests on.
std::string kernelText(const KernelProfile& kernel);
nlohmann::ordered_json toJson(const KernelProfile& kernel);

/// The known kernels, each with what differs from the one before.
std::string kernelListText();
nlohmann::ordered_json kernelListJson();

} // namespace bouncescope
