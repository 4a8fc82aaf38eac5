#pragma once

#include "core/base/output_file.h"
#include "ui/features/export/figure.h"

#include <CLI/CLI.hpp>

class QApplication;

namespace bouncescope {

/// `-o`, `--size`, `--scale`, `--theme` and the axes' limits, for the commands that draw.
class FigureOptions {
public:
    /// This object must outlive the parse. It returns `-o`, for a command that requires it.
    CLI::Option* addTo(CLI::App& command, const std::string& outputHelp);

    /// Empty without `-o`.
    [[nodiscard]] const std::string& output() const { return output_; }
    /// Throws InputError, so call it before any long work.
    [[nodiscard]] FigureStyle style() const;
    /// As one of `chartFormats`. It needs no display and no running Qt.
    void write(Chart chart, OutputFile& file, std::shared_ptr<const Scenario> embedded = nullptr) const;

private:
    std::string output_;
    std::string size_;
    std::string theme_ = "light";
    FigureStyle style_;
};

/// Lets a command draw with no display, for as long as the result lives.
std::shared_ptr<QApplication> startOffscreen();

} // namespace bouncescope
