#pragma once

#include "core/base/output_file.h"
#include "core/base/progress.h"

#include <list>
#include <vector>

namespace bouncescope {

/// The files that one command or one export makes. None replaces its target before all are on the disk, and
/// none replaces a file that the program has read.
class OutputSet {
public:
    /// Opens the file, so that a bad name is refused before any long work. Throws InputError for an input,
    /// and for a file that is in the set already.
    OutputFile& add(const std::filesystem::path& name);
    [[nodiscard]] bool writesToStandardOutput() const;

    void flush();
    /// Returns the names of the files.
    std::vector<std::filesystem::path> commit();

private:
    std::list<OutputFile> files_;
};

/// What is left of an export once the drawing is done: encoding and writing, on any thread.
using PendingWrite = std::function<void(OutputFile&, const Progress&)>;

/// A set of one file. If it throws, Cancelled included, an existing file is untouched.
void writeOutput(const std::filesystem::path& name, const PendingWrite& write, const Progress& progress = {});

} // namespace bouncescope
