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
        QCOMPARE(outcome.madePool().slotCount, parseCount(row["slots"]));
        QCOMPARE(outcome.madePool().areas, parseCount(row["areas"]));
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
        QVERIFY(replayOps(file, Pool({1024, 1, {}}, alignedSearch), true).differences > 0);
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
        QCOMPARE(totals.requests, parseCount(row["requests"]));
        QCOMPARE(totals.bouncedMappings, parseCount(row["mappings"]));
        // A few names and replies have other lengths than the recorded ones.
        for (const auto& [name, copied] : {std::pair{"bytes_copied_in", totals.copiedIn},
                                           std::pair{"bytes_copied_out", totals.copiedOut}}) {
            const std::uint64_t recorded = parseCount(row[name]);
            const std::uint64_t error =
                std::max(copied.count(), recorded) - std::min(copied.count(), recorded);
            QVERIFY2(error * 1000 <= recorded,
                     fmt::format("{}: {} against {}", name, copied.count(), recorded).c_str());
        }
    }

    // The recording is of 5.19.0 with the fix taken back.
    void theRegressionSendsTheSameMessagesAndBouncesNone() {
        InputFile file(test::fixturePath("traces/5.19-unfixed.txt.gz"), 16_MiB);
        const QByteArray trace = QByteArray::fromStdString(file.readAll());
        QCOMPARE(trace.count("swiotlb_bounced") + trace.count(" map: "), 0);
        const auto listing = [](const std::string& kernel) {
            return simulate(
                test::scenarioWith("", {"machine.kernel=" + kernel, "machine.swiotlb=force",
                                        "mount.options=mmap,msize=262144", "workload.entries=100"}));
        };
        const Run lost = listing("5.19-rc1");
        QVERIFY(lost.epochs->front().boot.hasPool());
        QCOMPARE(lost.totals.requests, static_cast<std::uint64_t>(trace.count("9p_client_req")));
        QCOMPARE(lost.totals.bouncedMappings, 0U);
        QCOMPARE(listing("5.19").totals.bouncedMappings, lost.totals.mappings);
    }
};

BOUNCESCOPE_SUITE(RecordingsTest)

} // namespace bouncescope

#include "recordings_test.moc"
