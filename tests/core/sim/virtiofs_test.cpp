#include "core/base/text.h"
#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace bouncescope {

class VirtiofsTest : public QObject {
    Q_OBJECT
    static Scenario mounted(std::vector<std::string> settings) {
        settings.insert(settings.begin(), {"machine.swiotlb=force", "mount.type=virtiofs"});
        return test::scenarioWith("", settings);
    }
    static std::uint64_t countOf(const Totals& totals, MessageKind kind) {
        return totals.messages.at(static_cast<std::size_t>(kind));
    }
    static bool mentions(const Run& run, std::string_view words) {
        return std::ranges::any_of(
            run.notes, [words](const std::string& note) { return note.find(words) != std::string::npos; });
    }
    /// As the fixture has them: ">40x2 <16; ..." for two pieces of 40 bytes to the device, and one from it.
    static QString piecesOf(const Run& run) {
        std::vector<std::string> requests;
        run.details->forEachRequest({}, never, [&](const RequestDetail& request) {
            std::vector<std::string> pieces;
            for (auto at = request.mappings.begin(); at != request.mappings.end();) {
                const auto end = std::find_if(at, request.mappings.end(), [&](const Mapping& next) {
                    return next.size != at->size || next.direction != at->direction;
                });
                pieces.push_back(fmt::format("{}{}{}", at->direction == Direction::ToDevice ? '>' : '<',
                                             at->size.count(),
                                             end - at > 1 ? fmt::format("x{}", end - at) : ""));
                at = end;
            }
            requests.push_back(fmt::format("{}", fmt::join(pieces, " ")));
            return true;
        });
        return QString::fromStdString(fmt::format("{}", fmt::join(requests, "; ")));
    }

private slots:
    void everyPieceIsTheRecordedOne_data() {
        QTest::addColumn<test::TableRow>("row");
        for (const test::TableRow& row : test::readFixtureTable("virtiofs.tsv")) {
            QTest::newRow((row.at("kernel") + ' ' + row.at("workload")).c_str()) << row;
        }
    }
    void everyPieceIsTheRecordedOne() {
        QFETCH(test::TableRow, row);
        std::vector<std::string> settings{"machine.kernel=" + row["kernel"]};
        for (const std::string_view setting : split(row["workload"], ' ')) {
            settings.push_back(fmt::format("workload.{}", setting));
        }
        const Run run = simulate(mounted(settings));
        QCOMPARE(piecesOf(run), QString::fromStdString(row["pieces"]));
        QCOMPARE(run.totals.bouncedMappings, run.totals.mappings);
        QCOMPARE(mentions(run, "readahead is fitted"), row["workload"].starts_with("kind=read"));
    }

    void anOpcodeNamesItsRequest() {
        QCOMPARE(nameOf(fuseKindOf(1)), "FUSE_LOOKUP");
        QCOMPARE(fuseKindOf(15), MessageKind::FuseRead);
        QCOMPARE(fuseKindOf(44), MessageKind::FuseReaddirplus);
        QCOMPARE(fuseKindOf(7), MessageKind::FuseOther);
        QCOMPARE(fuseKindOf(4096), MessageKind::FuseOther);
    }

    void aListingSendsNothingForEachEntry() {
        const Run virtiofs = simulate(loadScenario("wsl2-virtiofs"));
        const Run ninep = simulate(test::scenarioWith("wsl2-virtiofs", {"mount.type=9p"}));
        QCOMPARE(virtiofs.totals.requests, 7U);
        QVERIFY(ninep.totals.requests > 600);
        QVERIFY(virtiofs.totals.copiedIn * 10 < ninep.totals.copiedIn);
        QCOMPARE(virtiofs.deviceName(0), "virtiofs");

        // 24 entries fit a page, and the first page also holds "." and "..".
        const Totals byPages = simulate(mounted({"machine.kernel=6.12", "workload.entries=95"})).totals;
        QCOMPARE(countOf(byPages, MessageKind::FuseReaddirplus), 6U);
    }

    void itsTimesDoNotClaimTheFitOf9p() {
        const Run run = simulate(loadScenario("wsl2-virtiofs"));
        QCOMPARE(run.basis, Basis::Assumed);
        QVERIFY(mentions(run, "times are assumed"));
        QCOMPARE(simulate(test::scenarioWith("wsl2-virtiofs", {"mount.type=9p"})).basis, Basis::Fitted);
    }

    void aWriteMustFitTheRing() {
        const Totals totals =
            simulate(mounted({"workload.kind=write", "workload.size=1M", "workload.block=1M"})).totals;
        QCOMPARE(countOf(totals, MessageKind::FuseWrite), 3U);
        QCOMPARE(totals.peakSlots, 124U * 2 + 5);
    }

    void aSmallFileTakesSixRequests() {
        const Totals totals = simulate(mounted({"workload.kind=small-files", "workload.files=12"})).totals;
        QCOMPARE(totals.requests, 72U);
        QCOMPARE(countOf(totals, MessageKind::FuseCreate), 12U);
    }

    void aFailedMappingEndsItsRequestButNotTheMount() {
        const Run run = simulate(mounted({"machine.pool=256K", "workload.kind=write", "workload.block=1M"}));
        QCOMPARE(run.totals.failedRequests, 1U);
        QCOMPARE(countOf(run.totals, MessageKind::FuseRelease), 1U);
        QCOMPARE(run.details->instantAt(run.end).usedSlots, 0U);
    }

    void anOlderKernelRetries() {
        const auto onOlder = [](const std::string& block) {
            return simulate(mounted({"machine.kernel=6.1", "machine.pool=256K", "workload.kind=write",
                                     "workload.size=512K", "workload.tasks=2", "workload.block=" + block}));
        };
        const Totals crowded = onOlder("128K").totals;
        QVERIFY(crowded.retries > 0);
        QCOMPARE(crowded.failedRequests, 0U);
        QCOMPARE(countOf(crowded, MessageKind::FuseWrite), 8U);
        QCOMPARE(onOlder("512K").ending, Ending::Stalled);
    }

    void theMountCanChangeDuringARun() {
        Scenario scenario = mounted({"run.loop=true", "run.until=6ms", "workload.entries=3"});
        scenario.changes = {{std::chrono::milliseconds{2}, {{"mount.type", "9p"}}},
                            {std::chrono::milliseconds{4}, {{"mount.type", "virtiofs"}}}};
        const Run run = simulate(scenario);
        QVERIFY(countOf(run.totals, MessageKind::Twalk) > 0);
        QCOMPARE(driverOf(run.requests.at(run.requests.held().last - 1).kind), "virtiofs");
        QCOMPARE(run.totals.failedRequests, 0U);
        QCOMPARE(run.devices.size(), 2U);
    }

    void theSettingsOf9pHaveNoEffect() {
        const auto why = [](const Scenario& scenario, std::string_view key) {
            return whyNoEffect(scenario, boot(scenario.machine), key);
        };
        QCOMPARE(why(mounted({}), "mount.msize"), "virtio-fs has no 9p options.");
        QCOMPARE(why(mounted({"mount.type=9p"}), "mount.msize"), "");
        QCOMPARE(why(mounted({}), "mount.dma_bits"), "");
        QVERIFY(!why(mounted({"workload.kind=read"}), "workload.offset").empty());
        QCOMPARE(why(mounted({"workload.kind=block"}), "workload.offset"), "");
    }
};

BOUNCESCOPE_SUITE(VirtiofsTest)

} // namespace bouncescope

#include "virtiofs_test.moc"
