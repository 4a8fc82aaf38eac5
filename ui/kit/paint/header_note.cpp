#include "ui/kit/paint/header_note.h"

#include "ui/kit/paint/canvas.h"

#include <QFontInfo>
#include <QPainter>

namespace bouncescope {

HeaderNote::HeaderNote(QWidget* parent) : QWidget(parent) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void HeaderNote::setText(const QString& text) {
    if (text == text_) {
        return;
    }
    text_ = text;
    setAccessibleName(text);
    setToolTip("<qt>" + text.toHtmlEscaped() + "</qt>");
    update();
}

QSize HeaderNote::sizeHint() const {
    return {fontMetrics().averageCharWidth() * 70, fontMetrics().height()};
}

void HeaderNote::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Canvas canvas(painter, Theme::of(palette()));
    canvas.line(rect(), text_, {fontInfo().pixelSize() * 0.93, canvas.theme.mutedText}, Qt::AlignRight);
}

} // namespace bouncescope
