#include "ui/kit/widgets/notice_bar.h"

#include "ui/kit/theme/shapes.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>

#include <algorithm>

namespace bouncescope {

NoticeBar::NoticeBar(QWidget* parent)
    : QWidget(parent), label_(plainLabel({}, textFont(12))), choiceRow_(new QHBoxLayout) {
    setObjectName("notice");
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = linkButton(tr("Dismiss"), tr("Hide this message"));
    connect(dismiss, &QAbstractButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(38, 9, 12, 9);
    row->setSpacing(10);
    row->addWidget(label_, 1);
    row->addLayout(choiceRow_);
    row->addWidget(dismiss);

    expiry_.setSingleShot(true);
    expiry_.setInterval(std::chrono::seconds{8});
    connect(&expiry_, &QTimer::timeout, this, &QWidget::hide);
    parent->installEventFilter(this);
    hide();
}

void NoticeBar::showError(const QString& text) {
    present(text, true, {});
}

void NoticeBar::showRemark(const QString& text, const std::vector<Choice>& choices) {
    present(text, false, choices);
    if (choices.empty()) {
        expiry_.start();
    }
}

void NoticeBar::clearError() {
    if (isError_) {
        hide();
    }
}

void NoticeBar::clearRemark() {
    if (expiry_.isActive()) {
        hide();
    }
}

QString NoticeBar::text() const {
    return isHidden() ? QString() : label_->text();
}

void NoticeBar::present(const QString& text, bool isError, const std::vector<Choice>& choices) {
    expiry_.stop();
    isError_ = isError;
    label_->setText(text);
    setAccessibleName(text);
    while (QLayoutItem* item = choiceRow_->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    for (const Choice& choice : choices) {
        auto* button = new QPushButton(choice.label, this);
        describeControl(button, choice.label, choice.label);
        connect(button, &QPushButton::clicked, this, [this, act = choice.act] {
            hide();
            act();
        });
        choiceRow_->addWidget(button);
        button->show();
    }
    place();
    show();
    raise();
    update();
}

void NoticeBar::place() {
    constexpr int belowToolBar = 66;
    const int wide = std::min(660, parentWidget()->width() - 40);
    layout()->invalidate();
    setGeometry((parentWidget()->width() - wide) / 2, belowToolBar, wide, heightForWidth(wide));
}

bool NoticeBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize && !isHidden()) {
        place();
    }
    return false;
}

void NoticeBar::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::of(palette());
    const QColor color = isError_ ? theme.failure : theme.accent;
    QPainter painter(this);
    paintRoundedBox(painter, rect(), 7, theme.panel);
    paintRoundedBox(painter, rect(), 7, withAlpha(color, 0.16), color);
    const QRectF badge(12, height() / 2.0 - 8, 16, 16);
    paintRoundedBox(painter, badge, 8, color);
    painter.setFont(textFont(12, true));
    painter.setPen(theme.onAccent);
    painter.drawText(badge, Qt::AlignCenter, isError_ ? "!" : "i");
}

} // namespace bouncescope
