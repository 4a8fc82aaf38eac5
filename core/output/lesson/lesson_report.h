#pragma once

#include "core/output/lesson/resolved_lesson.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

/// The whole lesson with its answers, as Markdown.
std::string lessonText(const ResolvedLesson& lesson);
/// Each claim with what the runs gave, and a count.
std::string lessonCheckText(const ResolvedLesson& lesson);
nlohmann::ordered_json toJson(const ResolvedLesson& lesson);

} // namespace bouncescope
