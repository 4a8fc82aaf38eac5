#pragma once

#include <filesystem>

namespace bouncescope {

// The regular files that this process reads, whatever they are called, so that no output replaces one.
// InputFile notes each file that it opens. For any thread.

void noteInput(int descriptor);
/// For a file that will be read later. "-" is standard input; a name that is no file is ignored.
void noteInput(const std::filesystem::path& path);

/// "-" is standard output.
bool isKnownInput(const std::filesystem::path& output);
/// Throws InputError if it is.
void refuseToWriteOverInput(const std::filesystem::path& output);

} // namespace bouncescope
