#pragma once

#include "core/sources/trace/dat_decoder.h"

#include <array>
#include <type_traits>

namespace bouncescope {

// libtracecmd runs in a helper process, which is this same program started with a hidden argument.

inline constexpr std::string_view datHelperArgument = "--decode-trace-dat";

/// What the helper writes to its standard output, as bytes.
struct EventBatch {
    std::array<TraceEvent, 512> events;
    std::size_t count = 0;
    bool last = false;
    DatOutcome outcome;
};
static_assert(std::is_trivially_copyable_v<EventBatch>);

/// The first call in `main` of any program that reads a trace.dat. If the arguments are datHelperArgument and
/// the number of an open descriptor, it decodes that file and exits.
void actAsDatHelperIfAsked(int argc, char** argv);

} // namespace bouncescope
