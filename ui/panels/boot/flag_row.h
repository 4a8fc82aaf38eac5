#pragma once

#include "ui/panels/boot/setting_control.h"

class QAbstractButton;
class QCheckBox;

namespace bouncescope {

class LineLabel;

/// One argument of swiotlb_init(): its tick, who set it, and a way to hand it back to the platform.
class FlagRow : public SettingControl {
    Q_OBJECT

public:
    FlagRow(std::string key, const QString& name, InitFlag InitFlags::* flag);

    void showState(const BootState& state) override;

private:
    InitFlag InitFlags::* flag_;
    QCheckBox* tick_;
    LineLabel* source_;
    QAbstractButton* reset_;
};

} // namespace bouncescope
