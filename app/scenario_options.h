#pragma once

#include "core/run/scenario/scenario.h"

#include <CLI/CLI.hpp>

namespace bouncescope {

/// `--set` and its shorthands, which edit a scenario's time zero.
class ScenarioOptions {
public:
    /// This object must outlive the parse.
    void addTo(CLI::App& command);

    /// The shorthands first, so that `--set machine.pool=...` edits the line that `--cmdline` gives.
    void applyTo(Scenario& scenario) const;
    /// A built-in name or a file, with the options applied. An empty name gives the default machine.
    [[nodiscard]] Scenario load(const std::string& nameOrPath) const;
    [[nodiscard]] bool empty() const { return shorthands_.empty() && assignments_.empty(); }

private:
    struct Shorthand {
        std::string option;
        Assignment assignment;
    };
    std::vector<Shorthand> shorthands_;
    std::vector<std::string> assignments_;
};

} // namespace bouncescope
