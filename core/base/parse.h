#pragma once

#include "core/base/units.h"

#include <optional>
#include <string_view>

namespace bouncescope {

// Values as people write them. Each of these throws an InputError that says what it expected.

/// "64M", "64 MiB", "1.5G", "4096". Every unit is binary, as on the kernel's command line.
Bytes parseBytes(std::string_view text);
/// "1.5s", "300 ms", "20 us", "20 µs". Only zero may go without a unit.
Nanoseconds parseTime(std::string_view text);
/// Decimal, or hexadecimal after "0x".
std::uint64_t parseCount(std::string_view text);
/// true, false, on, off, yes, no, 1 or 0.
bool parseBoolean(std::string_view text);

/// As parseCount, for callers with their own error.
std::optional<std::uint64_t> tryCount(std::string_view text);

} // namespace bouncescope
