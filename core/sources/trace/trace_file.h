#pragma once

#include "core/base/input_file.h"
#include "core/base/progress.h"
#include "core/sources/trace/trace.h"

#include <memory>

namespace bouncescope {

// The readers throw InputError and Cancelled.

/// Looks ahead without taking anything from the file.
bool holdsTrace(InputFile& file);
/// ftrace text, the output of `trace-cmd report`, or a trace.dat.
Trace readTrace(InputFile& file, const Progress& progress = {});
/// The text forms, from memory. It opens no file and starts no process.
Trace readTraceText(std::string_view content, const std::string& name);
/// A built-in name, a file, or "-" for standard input.
std::shared_ptr<const Trace> loadTrace(const std::string& nameOrPath, const Progress& progress = {});

std::vector<std::string> builtInTraceNames();
bool isBuiltInTrace(const std::string& name);

/// What the meta.json of `tools/record` says, if `path` is one of the files beside it.
std::optional<RecordedMachine> machineBeside(const std::string& path);

} // namespace bouncescope
