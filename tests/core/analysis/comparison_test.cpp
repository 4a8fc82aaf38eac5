#include "core/base/text.h"
#include "core/output/chart/analysis_charts.h"
#include "core/output/text/analysis_reports.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class ComparisonTest : public QObject {
    Q_OBJECT
    static Comparison compared(const std::string& name, const std::vector<std::string>& variants) {
        std::vector<Run> runs{simulate(test::scenarioWith(name))};
        for (const std::string& variant : variants) {
            runs.push_back(simulate(test::scenarioWith(name, {variant})));
        }
        return compareRuns(std::move(runs));
    }

private slots:
    void theRegressionLiesInTheHostPhase() {
        const Comparison comparison = compared("wsl2-ls", {"machine.kernel=5.19-rc1"});
        QVERIFY(std::abs(comparison.elapsedRatio().value() - 41.2) < 1);
        QCOMPARE(comparison.differences.size(), 1U);
        QCOMPARE(comparison.runs[1].label, "kernel 5.19-rc1");
        QVERIFY(comparison.explanation.at(1).starts_with(
            "B copies nothing, but its host opens 66 apertures a request (an inferred cause)"));
        QVERIFY(comparison.explanation.at(2).starts_with("The largest change is in the host phase"));
    }

    void fewerRequestsAreTheReasonWhereTheyAre() {
        const Comparison comparison = compared("wsl2-ls", {"machine.kernel=6.12"});
        QVERIFY(comparison.explanation.at(1).starts_with("B makes 622 requests"));
        QVERIFY(comparison.explanation.back().starts_with("The largest change is in the host phase"));
    }

    void theReportIsDrawnOnlyBesideItsOwnSettings() {
        const Chart chart = comparisonChart(
            compared("wsl2-ls", {"machine.kernel=5.19", "machine.kernel=5.19-rc1", "workload.entries=10"}));
        const auto& reported = chart.series.at(1).points;
        QCOMPARE(reported.size(), 2U);
        QCOMPARE(reported[1].x, 2.0);
        QCOMPARE(reported[1].error, 1.22e9);
    }

    void aRunThatFailsIsNotCalledFast() {
        const Comparison comparison = compared("limited-device", {"init.any=true"});
        QVERIFY(comparison.explanation.at(0).starts_with("B ends sooner, without doing the work"));
        QVERIFY(comparison.explanation.at(1).find("out of reach") != std::string::npos);
    }

    void theTextFitsAMail() {
        const std::string text =
            comparisonText(compared("wsl2-ls", {"seed=2", "seed=3", "seed=4", "seed=5",
                                                "machine.swiotlb=default", "mount.cache=none"}));
        QVERIFY(text.find("swiotlb option") != std::string::npos);
        for (const std::string_view line : split(text, '\n')) {
            QVERIFY2(characterCount(line) <= 72 || line.find("aname=") != std::string::npos,
                     std::string(line).c_str());
        }
    }
};

BOUNCESCOPE_SUITE(ComparisonTest)

} // namespace bouncescope

#include "comparison_test.moc"
