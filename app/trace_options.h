#pragma once

#include "app/scenario_options.h"
#include "core/sources/trace/trace_replay.h"

namespace bouncescope {

/// `--min-align-mask`, for the commands that replay a trace.
class AlignMaskOptions {
public:
    /// This object must outlive the parse.
    void addTo(CLI::App& command);

    /// Throws InputError.
    [[nodiscard]] AlignMasks of(const Trace& trace) const;
    [[nodiscard]] bool empty() const { return texts_.empty(); }

private:
    std::vector<std::string> texts_;
};

/// The trace's machine, with the options applied.
Scenario settingsFor(const Trace& trace, const ScenarioOptions& options);

} // namespace bouncescope
