#pragma once

#include "core/import/trace/trace.h"
#include "core/scenario/scenario.h"

namespace bouncescope {

/// A recording's machine as the model can boot it.
struct TracedMachine {
    Scenario settings; ///< only `machine` and `init` mean anything
    /// What the recording does not say, and what stands in for it: "kernel 6.12".
    struct Assumption {
        std::string key;
        std::string text;
    };
    std::vector<Assumption> assumptions;
};

TracedMachine machineOf(const Trace& trace);
/// The pool that the trace ran in. It has no areas if the recording does not say enough.
Geometry recordedGeometry(const Trace& trace);
/// A sentence on the assumptions that `chosen` still shares; empty if there are none.
std::string assumptionsSentence(const TracedMachine& machine, const Scenario& chosen);

} // namespace bouncescope
