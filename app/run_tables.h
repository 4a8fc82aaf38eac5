#pragma once

#include "app/job.h"
#include "core/run/result/run.h"

namespace bouncescope {

/// The CSV files that a command can write of its run.
class RunTables {
public:
    static void addOptionsTo(CLI::App& command);

    /// Opens the files, so make it before any long work.
    explicit RunTables(Job& job);

    void write(const Run& run) const;

private:
    Job& job_;
    OutputFile* requests_;
    OutputFile* mappings_;
};

} // namespace bouncescope
