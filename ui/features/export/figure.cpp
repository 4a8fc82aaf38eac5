#include "ui/features/export/figure.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"
#include "ui/panels/charts/chart_painter.h"
#include "ui/panels/charts/chart_style.h"

#include <QFontMetricsF>
#include <QPainter>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bouncescope {
namespace {

/// With less room than this the parts would collide, so a smaller figure is shrunk instead.
constexpr QSizeF tightestFigure{336, 280};
constexpr int wrappedText = Qt::TextWordWrap | Qt::AlignLeft | Qt::AlignTop;

double parseAxisValue(ChartUnit unit, std::string_view text) {
    if (text.ends_with("/s")) {
        text.remove_suffix(2);
    }
    if (unit == ChartUnit::Time) {
        return static_cast<double>(parseTime(text).count());
    }
    if (unit == ChartUnit::Size || unit == ChartUnit::BytesPerSecond) {
        return static_cast<double>(parseBytes(text).count());
    }
    bool valid = false;
    const double value = toQt(text).toDouble(&valid);
    if (const bool inRange = value == 0 || (value >= 1e-9 && value <= 1e18); !valid || !inRange) {
        throw InputError("expected a number from 0 to 1e18, not " + inQuotes(text));
    }
    return value;
}

/// Qt breaks lines only between words, so a longer one gets places to break at.
QString breakable(const std::string& text, const QFont& font, double width) {
    constexpr qsizetype longestText = 4000;
    const QFontMetricsF metrics(font);
    QStringList words = toQt(text).left(longestText).split(' ');
    for (QString& word : words) {
        for (qsizetype at = metrics.horizontalAdvance(word) > width ? word.size() - 1 : 0; at > 0; --at) {
            if (word[at].unicode() < 0x80 && !word[at].isLetterOrNumber()) {
                word.insert(at, QChar(0x200b));
            }
        }
    }
    return words.join(' ');
}

double heightOf(const QString& text, const QFont& font, double width) {
    return text.isEmpty() ? 0
                          : QFontMetricsF(font).boundingRect({0, 0, width, 0}, wrappedText, text).height();
}

/// Shortens `text` until it fits, with `ending` after it.
QString fitted(QString text, const QString& ending, const QFont& font, QSizeF room) {
    while (text.size() > 8 && heightOf(text + ending, font, room.width()) > room.height()) {
        text.truncate(text.size() * 9 / 10 - 1);
        text.chop(text.back().isHighSurrogate() ? 1 : 0);
        text += QChar(0x2026);
    }
    return text + ending;
}

/// Returns the room that is left for the body.
QRectF paintFrame(QPainter& painter, const QRectF& rect, const Figure& figure, const Theme& theme) {
    const bool narrow = rect.width() < 520;
    const double margin = narrow ? 8 : 18;
    const QRectF inner = rect.adjusted(margin, margin * 0.8, -margin, -margin * 0.8);
    const QFont titleFont = chartFont(narrow ? 12 : 16, true);
    const QString title = fitted(breakable(figure.title, titleFont, inner.width()).simplified(), {},
                                 titleFont, {inner.width(), titleFont.pixelSize() * 2.7});
    painter.setFont(titleFont);
    painter.setPen(theme.text);
    painter.drawText(inner, wrappedText, title);

    const QFont captionFont = chartFont(narrow ? 8 : 11);
    const QString whole = breakable(figure.caption, captionFont, inner.width());
    const qsizetype lastLine = whole.contains('\n') ? whole.lastIndexOf('\n') : whole.size();
    const QString caption = fitted(whole.left(lastLine), whole.mid(lastLine), captionFont,
                                   {inner.width(), inner.height() * 0.35});
    const double captionHeight = heightOf(caption, captionFont, inner.width());
    painter.setFont(captionFont);
    painter.setPen(theme.mutedText);
    painter.drawText(inner.adjusted(0, inner.height() - captionHeight, 0, 2), wrappedText, caption);
    const double gap = margin * 0.6;
    return inner.adjusted(0, heightOf(title, titleFont, inner.width()) + gap, 0, -captionHeight - gap)
        .toRect();
}

} // namespace

void AxisLimits::applyTo(ChartAxis& axis, const std::string& letter) const {
    const auto read = [&](const std::string& text, const char* end, std::optional<double>& limit) {
        if (text.empty()) {
            return;
        }
        try {
            if (!axis.categories.empty()) {
                throw InputError("this axis has names, not a range");
            }
            limit = parseAxisValue(axis.unit, text);
            if (axis.logarithmic && *limit <= 0) {
                throw InputError("this axis is logarithmic, so its ends must be above zero");
            }
        } catch (const InputError& error) {
            throw InputError("--" + letter + end, 0, error.what());
        }
    };
    read(minimum, "-min", axis.minimum);
    read(maximum, "-max", axis.maximum);
    if (axis.maximum && *axis.maximum <= axis.minimum.value_or(0)) {
        throw InputError(fmt::format("--{0}-min and --{0}-max leave no range: from {1} to {2}", letter,
                                     formatValue(axis, axis.minimum.value_or(0)),
                                     formatValue(axis, *axis.maximum)));
    }
}

QSize FigureStyle::checkedSize(QSize ownSize) const {
    const QSize chosen = size.value_or(ownSize);
    if (chosen.width() < smallest.width() || chosen.height() < smallest.height()) {
        throw InputError(
            fmt::format("a figure's size must be at least {}x{}", smallest.width(), smallest.height()));
    }
    if (const bool inRange = scale >= 0.25 && scale <= 16; !inRange) {
        throw InputError("a figure's scale must be from 0.25 to 16");
    }
    if (std::max(chosen.width(), chosen.height()) * std::max(scale, 1.0) > longestSide) {
        throw InputError(fmt::format("a figure's size times its scale must be at most {0}x{0}", longestSide));
    }
    return chosen;
}

Figure figureOf(Chart chart) {
    chart.bandsNameSeries = false;
    Figure figure{chart.title, chart.caption};
    figure.paintBody = [body = std::move(chart)](QPainter& painter, const QRectF& rect, const Theme& theme) {
        ChartPainter().paint(painter, body, layOutChart(body, rect), theme);
    };
    return figure;
}

void paintFigure(QPainter& painter, const QRectF& rect, const Figure& figure, const Theme& theme) {
    painter.save();
    painter.fillRect(rect, theme.panel);
    painter.translate(rect.topLeft());
    QRectF body(QPointF(), rect.size());
    if (figure.framed) {
        const auto times = [&](QSizeF size) {
            return std::min(rect.width() / size.width(), rect.height() / size.height());
        };
        const double zoom = std::max(times(figure.ownSize), std::min(times(tightestFigure), 1.0));
        painter.scale(zoom, zoom);
        painter.setRenderHint(QPainter::Antialiasing);
        body = paintFrame(painter, {QPointF(), rect.size() / zoom}, figure, theme);
    }
    if (body.height() > 0) {
        figure.paintBody(painter, body, theme);
    }
    painter.restore();
}

} // namespace bouncescope
