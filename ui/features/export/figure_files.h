#pragma once

#include "core/base/progress.h"
#include "core/output/files/export_format.h"
#include "ui/features/export/figure.h"

#include <QImage>

namespace bouncescope {

// These draw, so they are for the GUI thread. They throw InputError for a style beyond its limits.

/// Its text fields hold the title, the caption and the scenario, which a PNG keeps.
QImage imageOf(const Figure& figure, const FigureStyle& style);
/// One `<svg>` element: a file by itself, or a part of an HTML page.
std::string svgOf(const Figure& figure, const FigureStyle& style);
std::string pdfOf(const Figure& figure, const FigureStyle& style);

/// What is left of an export once the drawing is done: encoding and writing, on any thread. If it throws,
/// Cancelled included, an existing file is untouched.
using PendingWrite = std::function<void(const Progress&)>;

/// As PNG, SVG or PDF, by the extension.
PendingWrite prepareFigure(const Figure& figure, const std::filesystem::path& file, const FigureStyle& style);
PendingWrite prepareBytes(std::string bytes, const std::filesystem::path& file);

/// As PNG, SVG, PDF or CSV, by the extension, within the style's axis limits.
void writeChart(Chart chart, const std::filesystem::path& file, const FigureStyle& style,
                std::shared_ptr<const Scenario> embedded = nullptr);

} // namespace bouncescope
