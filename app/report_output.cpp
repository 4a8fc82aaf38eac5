#include "app/report_output.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/output/files/export_format.h"

namespace bouncescope {

bool wantsText(const FigureOptions& options) {
    return lowered(options.output()).ends_with(".txt");
}

void checkChartOrText(const FigureOptions& options) {
    static_cast<void>(options.style());
    try {
        if (!options.output().empty() && !wantsText(options)) {
            exportFormatOf(options.output(), chartFormats);
        }
    } catch (const InputError& error) {
        throw InputError(std::string(error.what()) + ", or .txt");
    }
}

} // namespace bouncescope
