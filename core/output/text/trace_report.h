#pragma once

#include "core/output/text/text_table.h"
#include "core/sources/trace/trace_replay.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

/// `run` must come from a trace.
std::string traceText(const Run& run);
/// The fields of a run, and "trace" for what only a trace has.
nlohmann::ordered_json traceJson(const Run& run);

/// A heading row, then what was recorded beside what the replay gives.
TextRows whatIfTable(const WhatIf& whatIf);
/// One or two sentences on the difference.
std::string whatIfConclusion(const WhatIf& whatIf);
std::string whatIfText(const WhatIf& whatIf);
/// The replay's fields as a run's, and "recorded" for the trace's.
nlohmann::ordered_json toJson(const WhatIf& whatIf);

} // namespace bouncescope
