#include "ui/panels/boot/setting_control.h"

#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

namespace bouncescope {

SettingControl::SettingControl(std::string key) : key_(std::move(key)), setting_(findSetting(key_)) {}

void SettingControl::describe(QWidget* input, const std::string& noEffect) const {
    QString help = toQt(setting_.help);
    if (setting_.applies == Applies::AtStart) {
        help += '\n' + tr("It applies from the start of the run.");
    }
    if (!noEffect.empty()) {
        help += "\n\n" + tr("No effect now: %1").arg(toQt(noEffect));
    }
    input->setObjectName(toQt(key_));
    describeControl(input, toQt(setting_.label), help);
}

void SettingControl::propose(const QString& value) {
    emit edited({key_, value.toStdString()});
}

} // namespace bouncescope
