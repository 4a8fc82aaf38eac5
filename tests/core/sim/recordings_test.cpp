#include "core/base/parse.h"
#include "core/base/text.h"
#include "core/sources/ops/replay.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace bouncescope {

class RecordingsTest : public QObject {
    Q_OBJECT
    static void addRows(const std::string& fixture, std::initializer_list<const char*> naming) {
        QTest::addColumn<test::TableRow>("row");
        for (const test::TableRow& row : test::readFixtureTable(fixture)) {
            std::string name;
            for (const char* column : naming) {
                name += row.at(column) + ' ';
            }
            QTest::newRow(name.c_str()) << row;
        }
    }

    static BootOutcome bootOf(test::TableRow row) {
        return boot({row["kernel"], "qemu", static_cast<std::uint32_t>(parseCount(row["cpus"])),
                     parseBytes(row["memory"]), row["cmdline"]});
    }

    static QString withoutAddresses(const std::string& log) {
        return QString::fromStdString(std::regex_replace(log, std::regex("0x[0-9a-f]{16}"), "ADDRESS"));
    }

private slots:
    void bootMatchesTheRealKernel_data() { addRows("boots.tsv", {"kernel", "cmdline", "cpus", "memory"}); }
    void bootMatchesTheRealKernel() {
        QFETCH(test::TableRow, row);
        const BootOutcome outcome = bootOf(row);
        QCOMPARE(outcome.pool.slotCount, parseCount(row["slots"]));
        QCOMPARE(outcome.pool.areas, parseCount(row["areas"]));
        QCOMPARE(outcome.forceBounce, parseBoolean(row["force_bounce"]));
        QCOMPARE(withoutAddresses(fmt::format("{}", fmt::join(outcome.log, " | "))),
                 withoutAddresses(row["log"]));
    }

    void everyMappingGetsTheKernelsSlot_data() { addRows("ops/index.tsv", {"file"}); }
    void everyMappingGetsTheKernelsSlot() {
        QFETCH(test::TableRow, row);
        const BootOutcome outcome = bootOf(row);
        InputFile file(test::fixturePath("ops/" + row["file"]), largestOpsFile);
        const ReplayResult result = replayOps(file, Pool(outcome.pool, outcome.searchRule), true);
        QVERIFY(result.mappings > 100);
        QCOMPARE(result.differences, 0U);
    }

    void theOtherSearchRuleGivesOtherSlots() {
        InputFile file(test::fixturePath("ops/6.1-nvme.tsv.gz"), largestOpsFile);
        QVERIFY(replayOps(file, Pool({1024, 1, {}}, SearchRule::Aligned), true).differences > 0);
    }

    void workloadsMakeTheRecordedTraffic_data() { addRows("workloads.tsv", {"kernel", "case"}); }
    void workloadsMakeTheRecordedTraffic() {
        QFETCH(test::TableRow, row);
        std::vector<std::string> settings{"machine.kernel=" + row["kernel"], "machine.swiotlb=force",
                                          "mount.options=" + row["options"]};
        for (const std::string_view setting : split(row["workload"], ' ')) {
            settings.push_back(fmt::format("workload.{}", setting));
        }
        const Totals totals = simulate(test::scenarioWith("", settings)).totals;
        const std::map<std::string, std::uint64_t> simulated{{"requests", totals.requests},
                                                             {"mappings", totals.mappings},
                                                             {"bytes_copied_in", totals.copiedIn.count()},
                                                             {"bytes_copied_out", totals.copiedOut.count()}};
        for (const auto& [name, value] : simulated) {
            const double error = static_cast<double>(value) / static_cast<double>(parseCount(row[name])) - 1;
            QVERIFY2(std::abs(error) <= 0.03,
                     fmt::format("{}: {} against {}", name, value, row[name]).c_str());
        }
    }
};

BOUNCESCOPE_SUITE(RecordingsTest)

} // namespace bouncescope

#include "recordings_test.moc"
