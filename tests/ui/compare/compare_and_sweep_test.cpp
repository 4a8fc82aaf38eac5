#include "tests/support/suite.h"
#include "tests/ui/window/full_window.h"
#include "ui/features/sweep/sweep_dialog.h"
#include "ui/panels/charts/chart_view.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QAction>
#include <QLabel>
#include <QLineEdit>

namespace bouncescope {

class CompareAndSweepTest : public QObject {
    Q_OBJECT
    std::unique_ptr<MainWindow> window_;

    void click(const char* name) {
        QTest::mouseClick(window_->findChild<QAbstractButton*>(name), Qt::LeftButton);
    }
    [[nodiscard]] QString textOf(const char* name) const { return window_->findChild<QLabel*>(name)->text(); }

private slots:
    void init() { window_ = showFullWindow(); }
    void cleanup() { window_.reset(); }

    void theComparingLayoutIsNotRemembered() {
        const QByteArray usual = window_->panelLayout().save();
        click("button.compare");
        QVERIFY(!window_->panelLayout().dock("requests")->isVisible());
        QCOMPARE(window_->panelLayout().save(), usual);
    }

    void pinningShowsWhyBDiffers() {
        click("button.compare");
        QTRY_VERIFY_WITH_TIMEOUT(textOf("compare.explanation").startsWith("A is pinned"), 60'000);
        window_->session().playback.seek(std::chrono::milliseconds{100});
        click("machine.swiotlb=default");
        QTRY_VERIFY_WITH_TIMEOUT(textOf("compare.explanation").contains("66 apertures"), 60'000);
        QVERIFY(window_->panelLayout().dock("compare")->isVisible());
        click("button.compare");
        QVERIFY(!window_->panelLayout().dock("compare")->isVisible());
        QVERIFY(window_->panelLayout().dock("requests")->isVisible());
    }

    void aPointOfASweepOpensItsRun() {
        window_->windowActions().action("sweep")->trigger();
        auto* chart = window_->findChild<SweepDialog*>()->findChild<ChartView*>();
        window_->findChild<QLineEdit*>("sweep.first.values")->setText("8K,many");
        click("sweep.start");
        QVERIFY(textOf("sweep.status").contains("\"many\" is not a size"));
        window_->findChild<QLineEdit*>("sweep.first.values")->setText("8K,16K");
        click("sweep.start");
        QTRY_COMPARE_WITH_TIMEOUT(chart->chart().series.size(), 5U, 60'000);
        QTest::keyClick(chart, Qt::Key_Right);
        QTest::keyClick(chart, Qt::Key_Return);
        QVERIFY(window_->session().experiment.scenario()->mount.options.find("msize=8192") !=
                std::string::npos);
    }

    void aSweepStopsWhenCancelled() {
        window_->session().editor.apply({"workload.entries", "100000000"});
        window_->windowActions().action("matrix")->trigger();
        click("sweep.cancel");
        QCOMPARE(textOf("sweep.status"), "Cancelled.");
        QVERIFY(!window_->findChild<QAbstractButton*>("sweep.export")->isEnabled());
    }
};

BOUNCESCOPE_SUITE(CompareAndSweepTest)

} // namespace bouncescope

#include "compare_and_sweep_test.moc"
