#pragma once

#include "core/base/output_set.h"
#include "core/output/files/export_format.h"
#include "core/output/lesson/handout.h"
#include "core/output/lesson/resolved_lesson.h"

namespace bouncescope {

inline constexpr std::array handoutFormats{ExportFormat::Pdf, ExportFormat::Html};

/// "sheet-answers.pdf" beside "sheet.pdf".
std::filesystem::path answerSheetPath(const std::filesystem::path& worksheet);

/// A handout, or a worksheet and its answer sheet, in the format of the extension. Being in one set, a
/// worksheet is not left beside the answers to another.
class HandoutFiles {
public:
    /// Throws InputError for another extension.
    HandoutFiles(OutputSet& outputs, const std::filesystem::path& name, bool asWorksheet);

    /// For the GUI thread.
    void write(const ResolvedLesson& lesson, const Progress& progress) const;
    [[nodiscard]] std::vector<std::filesystem::path> names() const;

private:
    struct Sheet {
        HandoutKind kind;
        OutputFile* file;
    };

    ExportFormat format_;
    std::vector<Sheet> sheets_;
};

} // namespace bouncescope
