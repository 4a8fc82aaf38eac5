#pragma once

#include "core/run/scenario/verdict.h"

#include <QWidget>

class QColor;

namespace bouncescope {

class GlossaryLabel;
struct Theme;

QColor verdictColor(VerdictKind kind, const Theme& theme);

/// A line for each device that says whether it bounces and why, after a dot in the verdict's colour.
class DeviceList : public QWidget {
    Q_OBJECT

public:
    DeviceList();

    void showDevices(const std::vector<DeviceVerdict>& devices);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<DeviceVerdict> devices_;
    std::vector<GlossaryLabel*> lines_;
};

} // namespace bouncescope
