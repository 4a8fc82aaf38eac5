#include "ui/features/handout/handout_pdf.h"

#include "ui/features/handout/handout_figure.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPageSize>
#include <QPainter>
#include <QPdfWriter>
#include <QTextDocument>

#include <algorithm>
#include <memory>

namespace bouncescope {
namespace {

// In pixels of 1/96 inch.
constexpr QRectF printedArea(66, 60, 662, 990);
constexpr double gapBetweenParts = 8;
constexpr double gapBeforeStep = 14;
constexpr double boxPadding = 9;
constexpr double ruleSpacing = 28;
constexpr int writingRules = 2;

constexpr auto printedStyle =
    "h1 { font-size: x-large; margin: 0 0 4px 0 } h2 { font-size: large; margin: 0 0 2px 0 }"
    "h3 { font-size: medium; margin: 0 0 6px 0 } p, li { margin: 0 0 5px 0; line-height: 118% }"
    ".note { color: #596273; font-size: 10px; margin: 0 0 2px 0 } .term { font-size: 11px }"
    ".choice { margin: 0 0 2px 16px } code, pre { font-family: 'DejaVu Sans Mono' }"
    "pre { background-color: #f2f4f7; white-space: pre-wrap; font-size: 11px }"
    "table { border-collapse: collapse; margin-bottom: 6px } th { background-color: #f2f4f7; text-align: "
    "left }"
    "th, td { border: 1px solid #c9ced8; padding: 4px 7px; font-size: 12px }";

using PrintedLook = HandoutPart::Look;

/// A part that has been measured.
struct PrintedPart {
    const HandoutPart* part = nullptr;
    std::unique_ptr<QTextDocument> text;
    Figure figure;
    double inset = 0;
    double height = 0;
};

PrintedPart measured(const HandoutPart& part, QPaintDevice& device) {
    PrintedPart printed{.part = &part};
    if (part.look == PrintedLook::Figure) {
        printed.figure = drawnFigure(part.figure);
        const QSizeF size = printed.figure.ownSize;
        printed.height = printedArea.width() * size.height() / size.width();
        return printed;
    }
    const bool isBoxed = part.look == PrintedLook::Question || part.look == PrintedLook::Answer;
    printed.inset = isBoxed ? boxPadding : 0;
    printed.text = std::make_unique<QTextDocument>();
    QTextDocument& text = *printed.text;
    text.documentLayout()->setPaintDevice(&device);
    text.setUseDesignMetrics(true);
    text.setDocumentMargin(0);
    text.setDefaultFont(textFont(13));
    text.setDefaultStyleSheet(printedStyle);
    text.setHtml(toQt(part.html));
    // So that a part longer than a page breaks between its lines.
    const QSizeF room = printedArea.size() - QSizeF(3, 2) * printed.inset;
    text.setTextWidth(room.width());
    printed.height = text.size().height() + 2 * printed.inset;
    if (printed.height > printedArea.height()) {
        text.setPageSize(room);
    }
    printed.height += part.look == PrintedLook::WritingRoom ? writingRules * ruleSpacing : 0;
    return printed;
}

class PagePrinter {
public:
    PagePrinter(QPdfWriter& writer, QString footer)
        : writer_(writer), painter_(&writer), footer_(std::move(footer)) {
        paintFooter();
    }

    /// Starts a new page unless this much still fits.
    void needRoom(double height) {
        if (used_ > 0 && used_ + height > printedArea.height()) {
            writer_.newPage();
            ++page_;
            used_ = 0;
            paintFooter();
        }
    }

    void leaveGap(double height) { used_ += used_ > 0 ? height : 0; }

    void print(const PrintedPart& printed) {
        const int pages = printed.text ? printed.text->pageCount() : 1;
        for (int page = 0; page < pages; ++page) {
            const double height = std::min(printed.height, printedArea.height());
            needRoom(height);
            const QRectF rect(printedArea.left(), printedArea.top() + used_, printedArea.width(), height);
            printed.text ? paintText(printed, rect, page) : paintPicture(printed.figure, rect);
            used_ += height + gapBetweenParts;
        }
    }

private:
    void paintFooter() {
        const QRectF line(printedArea.left(), printedArea.bottom() + 16, printedArea.width(), 16);
        painter_.setFont(textFont(10));
        painter_.setPen(theme_.mutedText);
        painter_.drawText(
            line, painter_.fontMetrics().elidedText(footer_, Qt::ElideMiddle, qRound(line.width()) - 50));
        painter_.drawText(line, Qt::AlignRight, QString::number(page_));
    }

    void paintPicture(const Figure& figure, const QRectF& rect) {
        const double scale = rect.width() / figure.ownSize.width();
        painter_.save();
        painter_.translate(rect.topLeft());
        painter_.scale(scale, scale);
        paintFigure(painter_, {QPointF(), QSizeF(figure.ownSize)}, figure, theme_);
        painter_.restore();
        painter_.setPen(QPen(theme_.border, 0.7));
        painter_.drawRect(rect);
    }

    void paintText(const PrintedPart& printed, const QRectF& rect, int page) {
        const PrintedLook look = printed.part->look;
        if (printed.inset > 0) {
            const QColor color = look == PrintedLook::Question ? theme_.accent : theme_.bounced;
            painter_.fillRect(rect, withAlpha(color, 0.09));
            painter_.fillRect(QRectF(rect.topLeft(), QSizeF(3, rect.height())), color);
        }
        painter_.setPen(QPen(theme_.border, 0.7));
        for (int rule = 0; look == PrintedLook::WritingRoom && rule < writingRules; ++rule) {
            painter_.drawLine(
                QLineF(rect.bottomLeft(), rect.bottomRight()).translated(0, -rule * ruleSpacing));
        }
        const double slice = rect.height() - 2 * printed.inset;
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, theme_.text);
        context.clip = QRectF(-1, page * slice - 1, rect.width() + 2, slice + 2);
        painter_.save();
        painter_.translate(rect.left() + 2 * printed.inset, rect.top() + printed.inset - page * slice);
        painter_.setClipRect(context.clip);
        printed.text->documentLayout()->draw(&painter_, context);
        painter_.restore();
    }

    const Theme& theme_ = Theme::light();
    QPdfWriter& writer_;
    QPainter painter_;
    QString footer_;
    int page_ = 1;
    double used_ = 0;
};

} // namespace

std::string handoutPdf(const Handout& handout, const Progress& progress) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(toQt(handout.title));
    writer.setCreator("bouncescope");
    writer.setResolution(96);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({});
    {
        PagePrinter printer(writer, toQt(handout.title).simplified());
        std::vector<PrintedPart> together;
        double height = 0;
        for (std::size_t index = 0; index < handout.parts.size(); ++index) {
            reportProgress(progress, static_cast<double>(index) / static_cast<double>(handout.parts.size()));
            const HandoutPart& part = handout.parts[index];
            together.push_back(measured(part, writer));
            height += together.back().height + gapBetweenParts;
            if (!part.staysWithNext || &part == &handout.parts.back()) {
                printer.leaveGap(together.front().part->html.starts_with("<h2>") ? gapBeforeStep : 0);
                printer.needRoom(height);
                for (const PrintedPart& printed : together) {
                    printer.print(printed);
                }
                together.clear();
                height = 0;
            }
        }
    }
    return buffer.data().toStdString();
}

} // namespace bouncescope
