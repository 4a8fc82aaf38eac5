#pragma once

#include "core/base/units.h"

#include <optional>
#include <string>
#include <string_view>

namespace bouncescope {

/// What dmesg, the journal or syslog put before a message.
struct LineStamp {
    bool present = false;
    bool fromProgram = false; ///< syslog names a sender other than the kernel
    std::size_t length = 0;
    std::optional<Nanoseconds> uptime;
    /// Good only for differences within one log: the zone is ignored, and a missing year assumed.
    std::optional<std::chrono::seconds> wallClock;
};

/// The line without colour codes, control characters, a mail's quote marks and the blanks around it.
std::string cleanedLine(std::string_view raw);
/// Takes a cleaned line.
LineStamp stampOf(std::string_view line);

} // namespace bouncescope
