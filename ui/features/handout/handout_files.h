#pragma once

#include "core/output/files/export_format.h"
#include "core/output/lesson/resolved_lesson.h"

namespace bouncescope {

inline constexpr std::array handoutFormats{ExportFormat::Pdf, ExportFormat::Html};

/// "sheet-answers.pdf" beside "sheet.pdf".
std::filesystem::path answerSheetPath(const std::filesystem::path& worksheet);

/// A handout, or a worksheet and its answer sheet, in the format of the extension. For the GUI thread.
/// Returns the files written. If it throws, Cancelled included, existing files are untouched.
std::vector<std::filesystem::path> writeHandout(const ResolvedLesson& lesson,
                                                const std::filesystem::path& file, bool asWorksheet,
                                                const Progress& progress = {});

} // namespace bouncescope
