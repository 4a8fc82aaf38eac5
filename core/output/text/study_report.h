#pragma once

#include "core/analysis/published/study.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

/// Markdown, whose tables line up in a terminal too.
std::string studiesText(const std::vector<Study>& studies);
nlohmann::ordered_json toJson(const std::vector<Study>& studies);

} // namespace bouncescope
