#pragma once

#include "core/base/input_file.h"
#include "core/base/progress.h"
#include "core/sources/log/kernel_message.h"

#include <functional>

namespace bouncescope {

inline constexpr Bytes largestLog = 16_GiB;

/// What kind of text a file turned out to be. Blank lines are not counted.
struct LogCensus {
    std::size_t lines = 0;
    std::size_t stampedLines = 0;
    std::size_t messages = 0;
};

/// Streams a kernel log in any of the forms that people have it in, and hands over each message that bears
/// on bounce buffering, in order. Throws InputError and Cancelled.
LogCensus readKernelLog(InputFile& file, const std::function<void(const KernelMessage&)>& take,
                        const Progress& progress = {});

} // namespace bouncescope
