#pragma once

#include "core/sources/trace/trace_event.h"

namespace bouncescope {

enum class LineReading {
    Event,
    NotAnEvent,
    Damaged,      ///< one of our events, without all of its fields
    ForeignClock, ///< an event whose time is in ticks, not in seconds
};

/// Reads one line of ftrace text or of `trace-cmd report` (also with -l, -t or -R) into a fresh `event`.
/// A scatter list's event also sets `entries`.
LineReading readEventLine(std::string_view line, TraceEvent& event, std::vector<ListEntry>& entries);
LineReading readEventLine(std::string_view line, TraceEvent& event);

} // namespace bouncescope
