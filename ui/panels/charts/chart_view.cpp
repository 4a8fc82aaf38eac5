#include "ui/panels/charts/chart_view.h"

#include <QFontMetricsF>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPaintEngine>
#include <QPainter>

#include <algorithm>

namespace bouncescope {

ChartView::ChartView(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(tr("Chart"));
    setToolTip(tr("Point or use the arrow keys to read a value; click or press Enter to choose it"));
}

void ChartView::setChart(Chart chart) {
    chart_ = std::move(chart);
    layout_.reset();
    imageIsStale_ = true;
    current_ = pointer_ ? chartLayout().pointNear(*pointer_) : std::nullopt;
    update();
}

const ChartLayout& ChartView::chartLayout() const {
    if (!layout_ || layout_->area != QRectF(rect())) {
        layout_ = layOutChart(chart_, rect(), font().pixelSize());
    }
    return *layout_;
}

void ChartView::paintOverlay(QPainter& /*painter*/, const Theme& /*theme*/) {}

bool ChartView::usesKey(int key) const {
    return (key >= Qt::Key_Left && key <= Qt::Key_Down) || key == Qt::Key_Return || key == Qt::Key_Enter;
}

bool ChartView::event(QEvent* event) {
    if (event->type() == QEvent::FontChange) {
        layout_.reset();
        imageIsStale_ = true;
    }
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize) {
        imageIsStale_ = true;
    } else if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut) {
        pointer_.reset();
        setCurrent(std::nullopt);
    } else if (event->type() == QEvent::ToolTip && current_) {
        return true;
    } else if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (usesKey(key->key()) && !(key->modifiers() & (Qt::ControlModifier | Qt::AltModifier))) {
            event->accept();
            return true;
        }
    }
    return QWidget::event(event);
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::of(palette());
    QPainter painter(this);
    // Also right when the widget is rendered into a magnified picture.
    const double scale = painter.deviceTransform().m11();
    if (painter.paintEngine()->type() != QPaintEngine::Raster) {
        painter_.paint(painter, chart_, chartLayout(), theme);
    } else {
        if (imageIsStale_ || image_.size() != size() * scale) {
            image_ = QImage(size() * scale, QImage::Format_ARGB32_Premultiplied);
            image_.setDevicePixelRatio(scale);
            image_.fill(Qt::transparent);
            QPainter onImage(&image_);
            painter_.paint(onImage, chart_, chartLayout(), theme);
            imageIsStale_ = false;
        }
        painter.drawImage(0, 0, image_);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    paintOverlay(painter, theme);
    painter.setBrush(Qt::NoBrush);
    if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    if (current_) {
        paintReadout(painter, theme);
    }
}

void ChartView::paintReadout(QPainter& painter, const Theme& theme) const {
    const QRectF shape = chartLayout().shapes[current_->series][current_->point];
    painter.setPen(QPen(theme.text, 1.5));
    if (shape.isNull()) {
        painter.drawEllipse(shape.topLeft(), 5, 5);
    } else {
        painter.drawRect(shape);
    }
    const QFontMetricsF metrics(chartLayout().font);
    QStringList lines;
    for (const std::string& line : describePoint(chart_, *current_)) {
        lines << metrics.elidedText(toQt(line), Qt::ElideRight, width() * 0.6);
    }
    const QString text = lines.join('\n');
    const QPointF anchor = pointer_.value_or(shape.center());
    QRectF box(anchor + QPointF(14, 10), metrics.size(0, text) + QSizeF(16, 10));
    if (box.right() > width() - 1) {
        box.moveLeft(std::max(1.0, anchor.x() - 14 - box.width()));
    }
    box.moveTop(std::max(1.0, std::min(box.top(), height() - 1 - box.height())));
    painter.setPen(theme.border);
    painter.setBrush(theme.well);
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(theme.text);
    painter.setFont(chartLayout().font);
    painter.drawText(box.adjusted(8, 5, 0, 0), text);
}

void ChartView::setCurrent(std::optional<ChartPointIndex> index) {
    if (current_ || index) {
        update();
    }
    current_ = index;
    if (current_ && !pointer_) {
        QStringList lines;
        for (const std::string& line : describePoint(chart_, *current_)) {
            lines << toQt(line);
        }
        setAccessibleDescription(lines.join(", "));
    }
}

void ChartView::stepCurrent(int seriesStep, int pointStep) {
    ChartPointIndex next = current_.value_or(ChartPointIndex{});
    const std::size_t count = chart_.series.size();
    for (std::size_t tried = 0; tried < count; ++tried) {
        next.series = (next.series + count + (tried > 0 && seriesStep == 0 ? 1 : seriesStep)) % count;
        if (const auto size = std::ssize(chart_.series[next.series].points); size > 0) {
            const auto wanted = static_cast<std::ptrdiff_t>(next.point) + (current_ ? pointStep : 0);
            next.point = static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(wanted, 0, size - 1));
            pointer_.reset();
            setCurrent(next);
            return;
        }
    }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    setCurrent(event->buttons() == Qt::NoButton ? chartLayout().pointNear(*pointer_) : std::nullopt);
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto index = chartLayout().pointNear(event->position());
        index && event->button() == Qt::LeftButton) {
        emit pointChosen(index->series, index->point);
    }
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        stepCurrent(0, key == Qt::Key_Left ? -1 : 1);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        stepCurrent(key == Qt::Key_Up ? -1 : 1, 0);
    } else if (current_ && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        emit pointChosen(current_->series, current_->point);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace bouncescope
