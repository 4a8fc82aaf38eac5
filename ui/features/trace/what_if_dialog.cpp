#include "ui/features/trace/what_if_dialog.h"

#include "core/base/format.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/output/text/trace_report.h"
#include "core/run/scenario/patch_settings.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"
#include "core/sources/trace/traced_machine.h"
#include "ui/features/trace/trace_session.h"
#include "ui/kit/theme/theme.h"
#include "ui/panels/boot/setting_field.h"

#include <QComboBox>
#include <QLineEdit>

namespace bouncescope {

WhatIfDialog::WhatIfDialog(Session& session, QWidget* parent)
    : AnswerDialog("whatIf", 0, parent), session_(session), trace_(recordedTraceIn(session)),
      masks_(alignMaskField()) {
    setWindowTitle(tr("What if, on this traffic"));
    QStringList sizes;
    for (Bytes size = largestMapping; size <= 1_GiB; size += size) {
        sizes << toQt(formatBytes(size));
    }
    QStringList kernels;
    for (const KnownKernel& kernel : kernelCatalog().kernels) {
        kernels << toQt(kernel.name);
    }
    addChoice(keys::machinePool, tr("Pool"), sizes);
    addChoice(keys::machineAreas, tr("Areas"), {"1", "2", "4", "8", "16", "32", "64", "128"});
    addChoice(keys::machineKernel, tr("Kernel"), kernels);
    for (const Setting& setting : patchRows()) {
        QStringList values = setting.type == SettingType::Boolean ? QStringList{"true"} : QStringList{};
        if (setting.type == SettingType::Count) {
            values = suggestionsFor(setting, setting.read({}, 0));
        }
        for (const std::string& choice : setting.choices) {
            values << toQt(choice);
        }
        values.removeAll(toQt(setting.read({}, 0)));
        addChoice(setting.key, tr("Patch: %1").arg(toQt(setting.label)), values);
    }
    addControl("masks", "min_align_mask", masks_->toolTip(), masks_);
    connect(masks_, &QLineEdit::textEdited, this, &WhatIfDialog::replay);
    describeUse(tr("&Play it"), tr("Open the replay in the window, with the recording as A"));
    replay();
}

void WhatIfDialog::addChoice(const std::string& key, const QString& label, const QStringList& values) {
    auto* choice = new QComboBox;
    choice->addItem(tr("unchanged"));
    choice->addItems(values);
    choice->setMaxVisibleItems(choice->count());
    addControl(toQt(key), label, toQt(findSetting(key).help), choice);
    connect(choice, &QComboBox::currentIndexChanged, this, &WhatIfDialog::replay);
    choices_.emplace_back(key, choice);
}

void WhatIfDialog::replay() {
    std::vector<Assignment> changes;
    for (const auto& [key, choice] : choices_) {
        if (choice->currentIndex() > 0) {
            changes.push_back({key, choice->currentText().toStdString()});
        }
    }
    work([session = &session_, trace = trace_, changes,
          maskTexts = wordsIn(*masks_)](const Progress& progress) {
        Scenario settings = machineOf(*trace).settings;
        for (const Assignment& change : changes) {
            applySetting(settings, change);
        }
        const WhatIf whatIf = replayTrace(trace, settings, parseAlignMasks(maskTexts, *trace), progress);
        return Answer{.headline = whatIf.replayed.title,
                      .reason = whatIfConclusion(whatIf),
                      .table = whatIfTable(whatIf),
                      .notes = whatIf.replayed.notes,
                      .text = whatIfText(whatIf),
                      .use = [session, whatIf] { playReplay(*session, whatIf); }};
    });
}

} // namespace bouncescope
