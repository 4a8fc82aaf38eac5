#include "ui/panels/boot/verdict_card.h"

#include "ui/kit/glossary/glossary_labels.h"
#include "ui/kit/theme/shapes.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"
#include "ui/panels/boot/device_list.h"

#include <QAbstractButton>
#include <QPainter>
#include <QVBoxLayout>

#include <algorithm>

namespace bouncescope {
namespace {

constexpr int cardInset = 11;
constexpr int headlineHeight = 32;

} // namespace

VerdictCard::VerdictCard()
    : sentence_(new GlossaryLabel(textFont(11))), devices_(new DeviceList),
      cost_(new GlossaryLabel(textFont(11), QPalette::PlaceholderText)),
      toggle_(linkButton(tr("Show the steps"), tr("What the kernel decides at boot, in order"))),
      steps_(new GlossaryLabel(textFont(11))) {
    setObjectName("verdict");
    toggle_->setObjectName("verdict.steps");
    toggle_->setCheckable(true);
    steps_->hide();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(cardInset, headlineHeight, cardInset - 3, 5);
    column->setSpacing(3);
    column->addWidget(sentence_);
    column->addWidget(devices_);
    column->addWidget(cost_);
    column->addStretch();
    column->addWidget(toggle_);
    column->addWidget(steps_);
    connect(toggle_, &QAbstractButton::toggled, this, [this](bool open) {
        setMinimumHeight(0);
        steps_->setVisible(open);
        toggle_->setText(open ? tr("Hide the steps") : tr("Show the steps"));
        toggle_->updateGeometry();
    });
}

void VerdictCard::showState(const BootState& state) {
    QStringList steps;
    for (const std::string& reason : state.outcome.reasons) {
        steps << QString("%1. %2").arg(steps.size() + 1).arg(toQt(reason));
    }
    steps_->setPlainText(steps.join('\n'));
    showVerdict(verdictOf(state.settings, state.outcome), false);
}

void VerdictCard::showTrace(const QString& headline, const QString& explanation,
                            std::vector<DeviceVerdict> devices) {
    toggle_->setChecked(false);
    Verdict measured;
    measured.headline = headline.toStdString();
    measured.sentence = explanation.toStdString();
    measured.devices = std::move(devices);
    showVerdict(measured, true);
}

void VerdictCard::showVerdict(Verdict verdict, bool measured) {
    // It never shrinks for a shorter verdict, so that a control stays under the pointer that flipped it.
    if (isVisible() && !toggle_->isChecked()) {
        setMinimumHeight(measured ? 0 : std::max(heightForWidth(width()), minimumHeight()));
    }
    verdict_ = std::move(verdict);
    measured_ = measured;
    sentence_->setPlainText(toQt(verdict_.sentence));
    // A trace's explanation is long, so its devices go first.
    static_cast<QVBoxLayout*>(layout())->insertWidget(measured ? 0 : 1, devices_);
    listDevices();
    cost_->setPlainText(toQt(verdict_.cost));
    cost_->setVisible(!verdict_.cost.empty());
    toggle_->setVisible(!measured);
    setAccessibleName(toQt(verdict_.headline + ". " + verdict_.sentence));
    update();
}

void VerdictCard::showLeaks(const std::vector<DeviceVerdict>& leaks) {
    if (leaks == leaks_) {
        return;
    }
    if (isVisible() && !measured_ && !toggle_->isChecked() && !leaks.empty()) {
        // The figures change as the run goes on, and the controls below must not jump with them.
        setMinimumHeight(std::max(heightForWidth(width()), minimumHeight()));
    }
    leaks_ = leaks;
    listDevices();
}

void VerdictCard::listDevices() {
    std::vector<DeviceVerdict> lines = verdict_.devices;
    lines.insert(lines.end(), leaks_.begin(), leaks_.end());
    devices_->showDevices(lines);
}

void VerdictCard::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::of(palette());
    const QColor color = measured_ ? theme.accent : verdictColor(verdict_.kind, theme);
    QPainter painter(this);
    paintRoundedBox(painter, rect(), 6, withAlpha(color, 0.13), color);
    const QRect line(cardInset, 4, width() - 2 * cardInset, headlineHeight - 4);
    painter.setFont(textFont(11));
    painter.setPen(theme.text);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, toQt(verdict_.pool));
    painter.setFont(textFont(15, true));
    painter.setPen(theme.isDark ? color : color.darker(140));
    painter.drawText(line, Qt::AlignVCenter, toQt(verdict_.headline));
}

} // namespace bouncescope
