#include "core/base/error.h"
#include "core/output/chart/analysis_charts.h"
#include "core/output/text/analysis_reports.h"
#include "core/output/text/run_json.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class SweepTest : public QObject {
    Q_OBJECT
private slots:
    void valuesAreListsAndRanges_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QStringList>("labels");
        QTest::newRow("1..3,8") << "machine.cpus" << QStringList{"1", "2", "3", "8"};
        QTest::newRow("0..25:10") << "workload.entries" << QStringList{"0", "10", "20"};
        QTest::newRow("8K..32K") << "mount.msize" << QStringList{"8 KiB", "16 KiB", "32 KiB"};
        QTest::newRow("1us..0.1ms:x10") << "costs.kick" << QStringList{"1 us", "10 us", "100 us"};
        QTest::newRow("all") << "machine.swiotlb" << QStringList{"default", "force", "noforce"};
        QTest::newRow("swiotlb=128\\,force,")
            << "machine.cmdline" << QStringList{"swiotlb=128,force", "(empty)"};
    }
    void valuesAreListsAndRanges() {
        QFETCH(QString, key);
        QStringList labels;
        for (const SweepValue& value : parseSweepAxis(key.toStdString(), QTest::currentDataTag()).values) {
            labels << QString::fromStdString(value.label);
        }
        QTEST(labels, "labels");
    }

    void everySuggestionParses() {
        for (const Setting& setting : allSettings()) {
            QVERIFY2(!parseSweepAxis(setting.key, suggestedSweepValues({}, setting.key)).values.empty(),
                     setting.key.c_str());
        }
    }

    void badRangesAreRefused() {
        for (const char* values : {"8..1", "1..8:0", "0..8:x2", "1..8:x1", "1..", "0..99999999", "1,,2"}) {
            QVERIFY_THROWS_EXCEPTION(InputError, parseSweepAxis("workload.entries", values));
        }
        QVERIFY_THROWS_EXCEPTION(InputError, runSweep({}, {parseSweepAxis("seed", "1..200"),
                                                           parseSweepAxis("machine.cpus", "1..200")}));
        QVERIFY_THROWS_EXCEPTION(InputError, runSweep(test::scenarioWith("", {"run.loop=true"}),
                                                      {parseSweepAxis("seed", "1..4")}));
    }

    void pointsEqualSingleRunsOnAnyThreads() {
        const Scenario base = test::scenarioWith("wsl2-ls", {"workload.entries=10"});
        const std::vector axes{parseSweepAxis("mount.msize", "8K..64K"),
                               parseSweepAxis("machine.kernel", "5.18,5.19-rc1")};
        const Sweep sweep = runSweep(base, axes, 1);
        QCOMPARE(toJson(runSweep(base, axes, 5)).dump(), toJson(sweep).dump());
        const Run single = simulate(test::scenarioWith(
            "wsl2-ls", {"workload.entries=10", "mount.msize=32K", "machine.kernel=5.19-rc1"}));
        QCOMPARE(toJson(sweep.at(2, 1).summary).dump(), toJson(summarize(single)).dump());
        for (const SweepStyle style : {SweepStyle::Lines, SweepStyle::HeatMap}) {
            const Chart chart = sweepChart(sweep, findSummaryFigure("elapsed"), style);
            const ChartPointIndex index =
                style == SweepStyle::Lines ? ChartPointIndex{1, 2} : ChartPointIndex{0, 5};
            QCOMPARE(&sweepPointAt(sweep, chart, index), &sweep.at(2, 1));
        }
    }

    void aSweepCanBeCancelled() {
        const Scenario endless = test::scenarioWith("", {"workload.entries=100000000"});
        QVERIFY_THROWS_EXCEPTION(Cancelled, runSweep(endless, {parseSweepAxis("seed", "1..50")}, 2,
                                                     [](const WorkDone&) { return false; }));
    }

    void theMatrixShowsWhereRc1Differs() {
        const Sweep matrix =
            runSweep(test::scenarioWith("wsl2-ls", {"workload.entries=1"}), bootMatrixAxes());
        const SummaryFigure& route = findSummaryFigure("route");
        QStringList differing;
        for (std::size_t row = 0; row < matrix.rowCount(); ++row) {
            if (route.of(matrix.at(1, row).summary) != route.of(matrix.at(2, row).summary)) {
                QCOMPARE(route.text(matrix.at(1, row).summary), "direct");
                differing << QString::fromStdString(matrix.axes[1].values[row].label);
            }
        }
        QCOMPARE(differing, (QStringList{"force, no flags", "force, limit", "force, limit + ANY"}));
    }
};

BOUNCESCOPE_SUITE(SweepTest)

} // namespace bouncescope

#include "sweep_test.moc"
