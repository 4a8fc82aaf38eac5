#pragma once

#include "core/base/units.h"

#include <string>

namespace bouncescope {

/// "32,768"
std::string formatCount(std::uint64_t count);
/// "19 B", "1.5 KiB", "513 KiB"
std::string formatBytes(Bytes size);
/// "862 µs", "23.3 s"
std::string formatTime(Nanoseconds time);
/// "41×", "1.25×"
std::string formatRatio(double ratio);
/// "1 slot", "2,048 slots"
std::string formatCountOf(std::uint64_t count, std::string_view singular);

/// Texts that parseBytes and parseTime read back to the same value.
std::string exactBytes(Bytes size);
std::string exactTime(Nanoseconds time);

} // namespace bouncescope
