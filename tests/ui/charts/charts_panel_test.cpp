#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "ui/panels/charts/charts_panel.h"
#include "ui/panels/charts/kernel_log_view.h"
#include "ui/panels/charts/scrubber.h"
#include "ui/panels/charts/time_chart_view.h"

#include <QSignalSpy>

namespace bouncescope {

class ChartsPanelTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QPoint onScrubber(Nanoseconds time) const {
        return {qRound(scrubber_->positionOf(time)), 10};
    }
    [[nodiscard]] bool near(const QVariant& time, Nanoseconds wanted) const {
        return std::chrono::abs(time.value<Nanoseconds>() - wanted) < run_->end / 200;
    }
    static void drag(QWidget* widget, QPoint from, QPoint to) {
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        QTest::mouseMove(widget, to);
        QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    }

    std::shared_ptr<const Run> run_;
    std::unique_ptr<ChartsPanel> panel_;
    TimeChartView* view_ = nullptr;
    Scrubber* scrubber_ = nullptr;

private slots:
    void initTestCase() { run_ = std::make_shared<const Run>(simulate(loadScenario("wsl2-regression"))); }
    void init() {
        panel_ = std::make_unique<ChartsPanel>();
        panel_->resize(640, 170);
        panel_->showRun(run_, run_->end);
        panel_->show();
        view_ = panel_->findChild<TimeChartView*>();
        scrubber_ = panel_->findChild<Scrubber*>();
    }

    void aBurstOfFramesEndsOnTheLatest() {
        for (int frame = 1; frame <= 50; ++frame) {
            panel_->showRun(run_, run_->end * frame / 100);
        }
        QTRY_COMPARE(view_->chart().bands.back().to, static_cast<double>((run_->end / 2).count()));
    }

    void aDraggedRangeFiltersTheHistogramUntilCleared() {
        const QSignalSpy selected(panel_.get(), &ChartsPanel::rangeSelected);
        const QSignalSpy cleared(panel_.get(), &ChartsPanel::rangeCleared);
        drag(view_, onScrubber(run_->end * 6 / 10) + QPoint(0, 50),
             onScrubber(run_->end * 4 / 10) + QPoint(0, 50));
        QVERIFY(near(selected.at(0).at(0), run_->end * 4 / 10) &&
                near(selected.at(0).at(1), run_->end * 6 / 10));
        panel_->showChart("histogram");
        QCOMPARE(view_->chart().series.size(), std::size_t{1});
        QCOMPARE(view_->chart().series[0].name, "direct");
        QTest::keyClick(view_, Qt::Key_Escape);
        QCOMPARE(cleared.size(), 1);
        QCOMPARE(view_->chart().series.size(), std::size_t{2});
    }

    void aClickedPointChoosesItsRequest() {
        RequestId chosen = 0;
        connect(panel_.get(), &ChartsPanel::requestChosen, [&](RequestId id) { chosen = id; });
        QTest::mouseClick(view_, Qt::LeftButton, {},
                          view_->chartLayout().shapes.at(1).at(20).topLeft().toPoint());
        QCOMPARE(chosen, view_->chart().series.at(1).points.at(20).request);
    }

    void keysZoomInAndBackOut() {
        const auto length = [&] { return view_->chartLayout().x.high - view_->chartLayout().x.low; };
        const double whole = length();
        QTest::keyClick(view_, Qt::Key_Plus);
        QCOMPARE(length(), whole / 2);
        QTest::keyClick(view_, Qt::Key_0);
        QCOMPARE(length(), whole);
    }

    void scrubberSeeksAndDragsAChange() {
        const QSignalSpy seeks(panel_.get(), &ChartsPanel::seekRequested);
        const QSignalSpy moves(panel_.get(), &ChartsPanel::changeMoved);
        QTest::mouseClick(scrubber_, Qt::LeftButton, {}, onScrubber(run_->end / 10));
        QVERIFY(near(seeks.at(0).at(0), run_->end / 10));
        drag(scrubber_, onScrubber(run_->epochs->at(2).start), onScrubber(run_->end / 2));
        QCOMPARE(seeks.size(), 1);
        QCOMPARE(moves.at(0).at(0).toInt(), 1);
        QVERIFY(near(moves.at(0).at(1), run_->end / 2));
    }

    void keyboardMovesAndDeletesAChange() {
        const QSignalSpy moves(panel_.get(), &ChartsPanel::changeMoved);
        const QSignalSpy removals(panel_.get(), &ChartsPanel::changeRemoved);
        for (const Qt::Key key :
             {Qt::Key_Delete, Qt::Key_Down, Qt::Key_Right, Qt::Key_Down, Qt::Key_Delete}) {
            QTest::keyClick(scrubber_, key);
        }
        QVERIFY(near(moves.at(0).at(1), run_->epochs->at(1).start + run_->end / 100));
        QCOMPARE(removals.size(), 1);
        QCOMPARE(removals.at(0).at(0).toInt(), 1);
    }

    void kernelLogRewindsWithThePlayhead() {
        panel_->showChart("log");
        const auto* log = panel_->findChild<KernelLogView*>();
        const QString whole = log->toPlainText();
        panel_->showRun(run_, Nanoseconds{0});
        QTRY_VERIFY(log->toPlainText().size() < whole.size());
        QVERIFY(whole.startsWith(log->toPlainText()));
    }
};

BOUNCESCOPE_SUITE(ChartsPanelTest)

} // namespace bouncescope

#include "charts_panel_test.moc"
