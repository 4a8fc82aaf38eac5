#include "ui/panels/boot/setting_field.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/machine/devices/device_kind.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/hardware_settings.h"
#include "core/run/scenario/setting_keys.h"
#include "ui/kit/glossary/glossary_labels.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QVBoxLayout>

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

QString choiceLabel(const Setting& setting, const std::string& choice) {
    if (setting.key == keys::machinePlatform) {
        return toQt(findPlatform(choice).title);
    }
    return setting.key == keys::workloadKind ? toQt(workloadKindOf({.kind = choice}).label) : toQt(choice);
}

std::optional<std::uint64_t> numberIn(const Setting& setting, const std::string& value) {
    try {
        switch (setting.type) {
        case SettingType::Size:
            return parseBytes(value).count();
        case SettingType::Time:
            return static_cast<std::uint64_t>(parseTime(value).count());
        default:
            return parseCount(value);
        }
    } catch (const InputError&) {
        return std::nullopt;
    }
}

QString numberText(const Setting& setting, std::uint64_t number) {
    if (setting.type == SettingType::Size) {
        return toQt(exactBytes(Bytes{number}));
    }
    return setting.type == SettingType::Time ? toQt(exactTime(Nanoseconds{number})) : QString::number(number);
}

/// What the kernel made of "auto", where boot decides it.
std::string effectiveValue(const std::string& key, const BootOutcome& outcome) {
    if (key == keys::machinePool && outcome.hasPool()) {
        return exactBytes(outcome.pool.size());
    }
    if (key == keys::machinePageSize) {
        return exactBytes(outcome.pageSize);
    }
    if (key == keys::machineCoherent) {
        return outcome.hardware.coherent ? "true" : "false";
    }
    if (key == keys::machineIommu) {
        return findSetting(key).choices.at(static_cast<std::size_t>(outcome.hardware.iommu) + 1);
    }
    if (key == keys::machineRestrictedPool) {
        return exactBytes(outcome.restrictedPool.size());
    }
    if (key == keys::machineScatteredPercent && outcome.hardware.xen) {
        return std::to_string(outcome.hardware.xen->scatteredPercent);
    }
    return key == keys::machineAreas && outcome.hasPool() ? std::to_string(outcome.pool.areas)
                                                          : std::string();
}

} // namespace

QStringList suggestionsFor(const Setting& setting, const std::string& value) {
    QStringList texts = setting.allowsAuto ? QStringList{"auto"} : QStringList{};
    if (setting.type == SettingType::Mask) {
        return texts << "0x0" << "0x1ff" << "0xfff";
    }
    if (setting.type == SettingType::Text) {
        return texts;
    }
    const std::uint64_t lowest = std::max<std::uint64_t>(setting.minimum, 1);
    const std::uint64_t centre = std::max(numberIn(setting, value).value_or(lowest), lowest);
    std::vector<std::uint64_t> numbers{centre};
    if (setting.type == SettingType::Size || std::has_single_bit(centre)) {
        const std::uint64_t power = std::bit_floor(centre);
        numbers.insert(numbers.end(), {power / 64, power / 16, power / 8, power / 4, power / 2, power,
                                       power * 2, power * 4, power * 8, power * 16, power * 64});
    } else {
        numbers.insert(numbers.end(), {centre / 10, centre / 2, centre * 2, centre * 10, centre * 100});
    }
    std::ranges::sort(numbers);
    for (const std::uint64_t number : numbers) {
        if (number >= lowest && number <= setting.maximum) {
            texts << numberText(setting, number);
        }
    }
    texts.removeDuplicates();
    return texts;
}

SettingField::SettingField(std::string key)
    : SettingControl(std::move(key)), caption_(new GlossaryCaption(textFont(11), QPalette::PlaceholderText)),
      box_(new QComboBox) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(1);
    column->addWidget(caption_);
    column->addWidget(box_);
    box_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box_->setMaxVisibleItems(16);
    describe(box_);
    if (setting().type == SettingType::Choice || setting().type == SettingType::Boolean) {
        box_->setFocusPolicy(Qt::TabFocus);
        offerChoices();
        connect(box_, &QComboBox::activated, this,
                [this](int index) { propose(box_->itemData(index).toString()); });
        return;
    }
    box_->setEditable(true);
    box_->setInsertPolicy(QComboBox::NoInsert);
    box_->setCompleter(nullptr);
    box_->setFocusPolicy(Qt::StrongFocus);
    box_->view()->setMinimumWidth(100);
    // Queued, because showing the result refills the list that is still handling the click.
    connect(box_, &QComboBox::activated, this, &SettingField::proposeTyped, Qt::QueuedConnection);
    connect(box_->lineEdit(), &QLineEdit::editingFinished, this, &SettingField::proposeTyped);
}

void SettingField::offerChoices() {
    std::vector<std::string> choices = setting().choices;
    if (setting().type == SettingType::Boolean) {
        choices = {"false", "true"};
    }
    if (setting().allowsAuto && std::ranges::find(choices, "auto") == choices.end()) {
        choices.insert(choices.begin(), "auto");
    }
    for (const std::string& choice : choices) {
        box_->addItem(choiceLabel(setting(), choice), toQt(choice));
    }
}

void SettingField::proposeTyped() {
    if (const QString typed = box_->currentText(); typed != shown_) {
        shown_.reset();
        propose(typed);
    }
}

void SettingField::showState(const BootState& state) {
    const std::string value = readSetting(state.settings, key());
    const std::string noEffect = whyNoEffect(state.settings, state.outcome, key());
    const std::string effective = value == "auto" ? effectiveValue(key(), state.outcome) : std::string();
    if (const bool hides = value == "auto" && !machineHasPartFor(state.settings, state.outcome, key());
        hides != isPutAway_) {
        isPutAway_ = hides;
        setHidden(hides);
    }
    // The kind stands under a heading that already says "Workload".
    QString caption = setting().key == keys::workloadKind ? tr("Kind") : toQt(setting().label);
    if (caption != "msize" && !caption.contains('_')) {
        caption.replace(0, 1, caption.left(1).toUpper());
    }
    if (!noEffect.empty() || !effective.empty()) {
        caption += noEffect.empty() ? tr(" · auto") : tr(" · no effect");
    }
    caption_->setText(caption);
    describe(box_, noEffect);
    caption_->setToolTip(box_->toolTip());

    const QString text = toQt(effective.empty() ? value : effective);
    if (!box_->isEditable()) {
        if (box_->findData(text) < 0) {
            box_->addItem(choiceLabel(setting(), text.toStdString()), text);
        }
        box_->setCurrentIndex(box_->findData(text));
    } else if (text != shown_) {
        box_->clear();
        box_->addItems(suggestionsFor(setting(), text.toStdString()));
        box_->setCurrentIndex(box_->findText(text));
        box_->setEditText(text);
        box_->lineEdit()->setCursorPosition(0);
    }
    shown_ = text;
}

} // namespace bouncescope
