#include "ui/features/export/figure_files.h"

#include "core/base/output_file.h"
#include "core/output/files/csv_tables.h"
#include "core/output/files/markup.h"
#include "ui/session/embedded_scenario.h"

#include <QBuffer>
#include <QPageSize>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <fmt/format.h>

namespace bouncescope {
namespace {

constexpr int pixelsPerInch = 96;

void paintOn(QPaintDevice& device, QSize size, const Figure& figure, const FigureStyle& style,
             double scale = 1) {
    QPainter painter(&device);
    painter.scale(scale, scale);
    paintFigure(painter, QRect(QPoint(), size), figure, *style.theme);
}

} // namespace

QImage imageOf(const Figure& figure, const FigureStyle& style) {
    const QSize size = style.checkedSize(figure.ownSize);
    // With an alpha channel Qt smooths text in grey, not for one kind of screen.
    QImage image(size * style.scale, QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) {
        throw std::runtime_error("there is not enough memory for a picture of this size");
    }
    image.fill(style.theme->panel);
    paintOn(image, size, figure, style, style.scale);
    image.convertTo(QImage::Format_RGB32);
    const int dotsPerMetre = qRound(pixelsPerInch * style.scale / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    image.setText("Title", toQt(figure.title));
    image.setText("Description", toQt(figure.caption));
    if (figure.scenario) {
        embedScenario(image, *figure.scenario);
    }
    return image;
}

std::string svgOf(const Figure& figure, const FigureStyle& style) {
    const QSize size = style.checkedSize(figure.ownSize);
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(size);
    generator.setResolution(pixelsPerInch);
    paintOn(generator, size, figure, style);
    // Qt 6.4 leaves its heading unescaped and sized in millimetres, so that part is ours.
    QString body = QString::fromUtf8(buffer.data());
    body.remove(0, body.indexOf("<defs>"));
    body.remove(QRegularExpression("<g [^>]*>\\s*</g>\\s*"));
    body.replace(QRegularExpression("(<text [^>]*font-family=\"DejaVu Sans Mono)\""), "\\1, monospace\"");
    body.replace(QRegularExpression("(<text [^>]*font-family=\"DejaVu Sans)\""),
                 "\\1, Verdana, sans-serif\"");
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
        R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}">)"
        "\n<title>{2}</title>\n<desc>{3}</desc>\n{4}{5}",
        size.width(), size.height(), escapedMarkup(figure.title), escapedMarkup(figure.caption),
        figure.scenario ? scenarioMetadata(*figure.scenario) : "", withoutControls(body.toStdString()));
}

std::string pdfOf(const Figure& figure, const FigureStyle& style) {
    const QSize size = style.checkedSize(figure.ownSize);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(toQt(figure.title));
    writer.setCreator("bouncescope");
    writer.setResolution(pixelsPerInch);
    writer.setPageSize(QPageSize(QSizeF(size) / pixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintOn(writer, size, figure, style);
    return buffer.data().toStdString();
}

PendingWrite prepareBytes(std::string bytes, const std::filesystem::path& file) {
    return [content = std::move(bytes), file](const Progress& progress) {
        reportProgress(progress, 0.9);
        writeFile(file, content);
    };
}

PendingWrite prepareFigure(const Figure& figure, const std::filesystem::path& file,
                           const FigureStyle& style) {
    const ExportFormat format =
        exportFormatOf(file, std::array{ExportFormat::Png, ExportFormat::Svg, ExportFormat::Pdf});
    if (format != ExportFormat::Png) {
        return prepareBytes(format == ExportFormat::Svg ? svgOf(figure, style) : pdfOf(figure, style), file);
    }
    return [image = imageOf(figure, style), file](const Progress& progress) {
        QBuffer buffer;
        if (!image.save(&buffer, "PNG")) {
            throw std::runtime_error("cannot encode " + file.string());
        }
        prepareBytes(buffer.data().toStdString(), file)(progress);
    };
}

void writeChart(Chart chart, const std::filesystem::path& file, const FigureStyle& style,
                std::shared_ptr<const Scenario> embedded) {
    if (exportFormatOf(file, chartFormats) == ExportFormat::Csv) {
        writeFile(file, csvOf(chart));
        return;
    }
    style.x.applyTo(chart.x, "x");
    style.y.applyTo(chart.y, "y");
    Figure figure = figureOf(std::move(chart));
    figure.scenario = std::move(embedded);
    prepareFigure(figure, file, style)({});
}

} // namespace bouncescope
