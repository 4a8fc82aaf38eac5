#include "ui/panels/boot/flag_row.h"

#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QCheckBox>
#include <QHBoxLayout>

namespace bouncescope {

FlagRow::FlagRow(std::string key, const QString& name, InitFlag InitFlags::* flag)
    : SettingControl(std::move(key)), flag_(flag), tick_(new QCheckBox(name)),
      source_(new LineLabel(textFont(10), QPalette::PlaceholderText, Qt::AlignRight)),
      reset_(linkButton(tr("set by you ↺"), tr("Leave %1 to the platform again").arg(name))) {
    tick_->setFont(codeFont(12));
    tick_->setFocusPolicy(Qt::TabFocus);
    describe(tick_);
    reset_->setFont(textFont(10));
    reset_->setObjectName(tick_->objectName() + ".reset");
    reset_->setAccessibleName(tr("Reset %1").arg(name));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(tick_);
    row->addWidget(source_, 1);
    row->addWidget(reset_);
    setFixedHeight(20);

    connect(tick_, &QCheckBox::clicked, this, [this](bool ticked) { propose(ticked ? "true" : "false"); });
    connect(reset_, &QAbstractButton::clicked, this, [this] { propose("auto"); });
}

void FlagRow::showState(const BootState& state) {
    const InitFlag& flag = state.outcome.flags.*flag_;
    const bool idle = !flag.noEffect.empty();
    tick_->setChecked(flag.value);
    tick_->setForegroundRole(idle ? QPalette::PlaceholderText : QPalette::WindowText);
    describe(tick_, flag.noEffect);
    tick_->setAccessibleName(tick_->text());
    // Where both do not fit, the grey name and the tooltip say that it is idle.
    constexpr qsizetype widestNameAndSource = 28;
    const bool hasRoom = tick_->text().size() + toQt(flag.source).size() <= widestNameAndSource;
    source_->setText(flag.setByUser ? (idle ? tr("no effect · ") : QString())
                                    : toQt(flag.source) + (idle && hasRoom ? tr(" · no effect") : QString()));
    source_->setToolTip(plainToolTip(
        toQt(flag.source) + (idle ? '\n' + tr("No effect now: %1").arg(toQt(flag.noEffect)) : QString())));
    reset_->setVisible(flag.setByUser);
}

} // namespace bouncescope
