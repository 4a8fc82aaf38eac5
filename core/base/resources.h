#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

// The data files under resources/, compiled into the program.

/// By its path under resources/, such as "platforms/qemu.toml".
std::optional<std::string_view> findResource(std::string_view path);
/// The names in one folder, without their extensions, sorted.
std::vector<std::string> resourceNames(std::string_view folder);

} // namespace bouncescope
