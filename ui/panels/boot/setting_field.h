#pragma once

#include "ui/panels/boot/setting_control.h"

class QComboBox;

namespace bouncescope {

class LineLabel;

/// Round values around the present one, within the setting's range.
QStringList suggestionsFor(const Setting& setting, const std::string& value);

/// A caption over a box that offers the setting's choices, or takes any value and suggests a few.
class SettingField : public SettingControl {
    Q_OBJECT

public:
    explicit SettingField(std::string key);

    void showState(const BootState& state) override;

private:
    void offerChoices();
    void proposeTyped();

    LineLabel* caption_;
    QComboBox* box_;
    bool isPutAway_ = false; ///< the machine lacks the part, and nobody has set it
    std::optional<QString> shown_;
};

} // namespace bouncescope
