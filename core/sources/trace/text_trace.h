#pragma once

#include "core/base/input_file.h"
#include "core/base/progress.h"
#include "core/sources/trace/trace_assembler.h"

namespace bouncescope {

/// Whether the start of a file is ftrace text or the output of `trace-cmd report`.
bool startsLikeTextTrace(std::string_view head);
/// Throws InputError and Cancelled.
void readTextEvents(InputFile& file, TraceAssembler& assembler, const Progress& progress);

} // namespace bouncescope
