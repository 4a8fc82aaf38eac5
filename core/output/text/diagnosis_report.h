#pragma once

#include "core/analysis/diagnosis/diagnosis.h"
#include "core/output/text/text_table.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

/// A label and a value for each figure that the log gives.
TextRows diagnosisFigures(const Diagnosis& diagnosis);
/// Fits a mail, except for the evidence lines, which stay whole.
std::string diagnosisText(const Diagnosis& diagnosis);
nlohmann::ordered_json toJson(const Diagnosis& diagnosis);

} // namespace bouncescope
