#pragma once

#include "core/base/input_file.h"
#include "core/base/progress.h"
#include "core/sources/trace/trace_assembler.h"

namespace bouncescope {

inline constexpr std::string_view traceDatMagic = "\x17\x08\x44tracing";

/// Decodes in a helper process (see dat_helper.h), so that a damaged file can only end that one. A plain file
/// is read again by its name; anything else is first unpacked into memory. Throws InputError and Cancelled.
void readDatEvents(InputFile& file, TraceAssembler& assembler, const Progress& progress);

} // namespace bouncescope
