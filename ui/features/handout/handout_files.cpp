#include "ui/features/handout/handout_files.h"

#include "ui/features/export/figure_files.h"
#include "ui/features/handout/handout_figure.h"
#include "ui/features/handout/handout_pdf.h"

namespace bouncescope {

std::filesystem::path answerSheetPath(const std::filesystem::path& worksheet) {
    return worksheet.parent_path() /
           (worksheet.stem().string() + "-answers" + worksheet.extension().string());
}

HandoutFiles::HandoutFiles(OutputSet& outputs, const std::filesystem::path& name, bool asWorksheet)
    : format_(exportFormatOf(name, handoutFormats)) {
    sheets_.push_back({asWorksheet ? HandoutKind::Worksheet : HandoutKind::Handout, &outputs.add(name)});
    if (asWorksheet) {
        sheets_.push_back({HandoutKind::Answers, &outputs.add(answerSheetPath(name))});
    }
}

void HandoutFiles::write(const ResolvedLesson& lesson, const Progress& progress) const {
    for (std::size_t index = 0; index < sheets_.size(); ++index) {
        const Progress share = progressOfPart(progress, index, sheets_.size());
        const auto draw = [&share](const HandoutFigure& figure) {
            reportProgress(share, 0);
            return svgOf(drawnFigure(figure), {});
        };
        const Handout handout = handoutOf(lesson, sheets_[index].kind);
        sheets_[index].file->write(format_ == ExportFormat::Pdf ? handoutPdf(handout, share)
                                                                : handoutPage(handout, draw));
    }
}

std::vector<std::filesystem::path> HandoutFiles::names() const {
    std::vector<std::filesystem::path> all;
    all.reserve(sheets_.size());
    for (const Sheet& sheet : sheets_) {
        all.push_back(sheet.file->name());
    }
    return all;
}

} // namespace bouncescope
