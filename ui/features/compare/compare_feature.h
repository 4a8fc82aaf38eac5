#pragma once

#include "core/analysis/compare/comparison.h"
#include "ui/kit/work/background_work.h"
#include "ui/session/frame.h"

namespace bouncescope {

class ComparePanel;
class MainWindow;
class PanelDock;

/// While A is pinned, compares one pass of A's and B's settings at the playhead, as `compare` would.
class CompareFeature : public QObject {
    Q_OBJECT

public:
    explicit CompareFeature(MainWindow& window);

private:
    /// All that one side's settings at the playhead depend on. It is cheap to compare at every frame.
    struct Side {
        Side() = default;
        Side(const RunSource& played, Nanoseconds playhead);
        bool operator==(const Side&) const = default;

        RunSource source;
        std::size_t changesMade = 0;
    };

    void followBaseline();
    void refresh();
    void exportComparison();

    MainWindow& window_;
    ComparePanel* panel_;
    PanelDock* dock_;
    std::vector<PanelDock*> displaced_;
    std::shared_ptr<const QByteArray> usualLayout_;
    std::array<Side, 2> sides_;
    std::array<RunSource, 2> compared_;
    std::shared_ptr<const Comparison> comparison_;
    BackgroundWork work_;
};

} // namespace bouncescope
