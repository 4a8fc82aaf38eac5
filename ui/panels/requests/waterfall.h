#pragma once

#include "core/run/result/request.h"

#include <QWidget>

#include <vector>

namespace bouncescope {

struct WaterfallBar {
    Phase phase = Phase::Guest;
    Nanoseconds time{};
    double from = 0; ///< as shares of the latency
    double to = 0;
};

/// One bar for each phase that took time, each starting where the one before it ends.
std::vector<WaterfallBar> waterfallOf(const PhaseTimes& phases);

/// Where a request's time went.
class Waterfall : public QWidget {
    Q_OBJECT

public:
    void setPhases(const PhaseTimes& phases);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<WaterfallBar> bars_;
};

} // namespace bouncescope
