#pragma once

#include "app/progress_line.h"
#include "core/base/output_set.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <optional>

namespace bouncescope {

/// One run of a command: its output files, its progress and its printed result. The files replace their
/// targets once the command has returned, so any failure before that leaves all of them as they were.
class Job {
public:
    /// `command` has been parsed. The files that its arguments name count as inputs.
    explicit Job(const CLI::App& command);

    /// The file that an option such as `--csv` names; null if the option was not given. Call it before any
    /// long work. Throws InputError for an input, and for "-" with `--json`.
    OutputFile* output(const std::string& option);
    /// For files whose names are worked out.
    OutputSet& outputs() { return outputs_; }

    /// Shows `activity`, such as "simulating", until the next step or the result.
    Progress step(std::string activity);
    /// The step in which files are written.
    Progress writing();

    /// Prints the result, unless one of the files goes to standard output.
    void print(std::string_view text);
    void printJson(const nlohmann::ordered_json& json);

    /// All that may take long or wait, short of the commit.
    void finish();

private:
    const CLI::App& command_;
    OutputSet outputs_;
    bool readsKeyboard_ = false;
    std::optional<ProgressLine> line_;
};

/// Adds an option that names a file to write, which Job::output opens.
CLI::Option* addOutputOption(CLI::App& command, const std::string& names, const std::string& help);

} // namespace bouncescope
