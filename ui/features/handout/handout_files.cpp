#include "ui/features/handout/handout_files.h"

#include "core/base/output_file.h"
#include "ui/features/export/figure_files.h"
#include "ui/features/handout/handout_figure.h"
#include "ui/features/handout/handout_pdf.h"

#include <optional>

namespace bouncescope {

std::filesystem::path answerSheetPath(const std::filesystem::path& worksheet) {
    return worksheet.parent_path() /
           (worksheet.stem().string() + "-answers" + worksheet.extension().string());
}

std::vector<std::filesystem::path> writeHandout(const ResolvedLesson& lesson,
                                                const std::filesystem::path& file, bool asWorksheet,
                                                const Progress& progress) {
    const ExportFormat format = exportFormatOf(file, handoutFormats);
    const auto rendered = [&](HandoutKind kind) {
        const Handout handout = handoutOf(lesson, kind);
        if (format == ExportFormat::Pdf) {
            return handoutPdf(handout, progress);
        }
        return handoutPage(handout, [&progress](const HandoutFigure& figure) {
            reportProgress(progress, 0.5);
            return svgOf(drawnFigure(figure), {});
        });
    };

    std::vector written{file};
    OutputFile sheet(file);
    sheet.write(rendered(asWorksheet ? HandoutKind::Worksheet : HandoutKind::Handout));
    // Both are drafted first, so that a worksheet is not left beside the answers to another.
    std::optional<OutputFile> answers;
    if (asWorksheet) {
        written.push_back(answerSheetPath(file));
        answers.emplace(written.back()).write(rendered(HandoutKind::Answers));
    }
    reportProgress(progress, 1);
    sheet.commit();
    if (answers) {
        answers->commit();
    }
    return written;
}

} // namespace bouncescope
