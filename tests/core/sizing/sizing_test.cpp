#include "core/analysis/sizing/sizing.h"
#include "core/base/error.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"
#include "core/sources/trace/ops_trace.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/traced_machine.h"
#include "tests/support/suite.h"

#include <algorithm>

namespace bouncescope {

class SizingTest : public QObject {
    Q_OBJECT
    static std::shared_ptr<const Trace> fixture(const std::string& name) {
        return loadTrace(test::fixturePath("traces/" + name + ".txt.gz"));
    }
    static Scenario changed(Scenario settings, const std::vector<Assignment>& changes) {
        for (const Assignment& change : changes) {
            applySetting(settings, change);
        }
        return settings;
    }
    static WhatIf replayed(const std::string& name, const std::vector<Assignment>& changes,
                           const AlignMasks& masks = {}) {
        const auto trace = fixture(name);
        return replayTrace(trace, changed(machineOf(*trace).settings, changes), masks);
    }
    /// The fixture's events under another header.
    static std::shared_ptr<const Trace> withHeader(const std::string& name, std::string text) {
        InputFile file(test::fixturePath("traces/" + name + ".txt.gz"), 16_MiB);
        while (const auto line = file.nextLine()) {
            if (!line->starts_with("# bouncescope:")) {
                text.append(*line).push_back('\n');
            }
        }
        return std::make_shared<const Trace>(readTraceText(text, name));
    }
    static bool mentions(const std::vector<std::string>& notes, std::string_view words) {
        return std::ranges::any_of(
            notes, [words](const std::string& note) { return note.find(words) != std::string::npos; });
    }
    /// Traffic for which exactly these sizes are too small.
    static Traffic failingAt(const std::vector<Assignment>& machine, SlotCount peak,
                             const std::function<bool(SlotCount)>& fails) {
        return {.settings = changed(changed({}, {{"machine.swiotlb", "force"}}), machine),
                .attempt = [=](const Scenario&, const BootOutcome& boot, const Progress&) {
                    return PoolTrial{.peak = peak,
                                     .tooSmall = boot.pool.slotCount < peak || fails(boot.pool.slotCount)};
                }};
    }

private slots:
    void aReplayOnTheSameMachineGivesTheKernelsSlots() {
        for (const char* name : {"crowded", "four-cpus"}) {
            const WhatIf same = replayed(name, {});
            QVERIFY(same.sameSlots + same.recorded.totals.mappings / 200 >= same.recorded.totals.mappings);
            QCOMPARE(same.replayed.totals.failedMappings, same.recorded.totals.failedMappings);
            QCOMPARE(same.replayed.totals.peakSlots, same.recorded.totals.peakSlots);
        }
    }

    void aMaskIsInferredWithoutKnowingTheKernel() {
        const auto trace = withHeader("crowded", "");
        const WhatIf same =
            replayTrace(trace, changed(machineOf(*trace).settings, {{"machine.kernel", "6.1"}}), {});
        QCOMPARE(same.replayed.totals.failedMappings, trace->failedMappings());
        QVERIFY(!mentions(same.replayed.notes, "does not reproduce"));
    }

    void aReplayThatMissesTheRecordingSaysSo() {
        const auto trace = fixture("crowded");
        const AlignMasks wrong{{"0000:00:07.0", 0}};
        QVERIFY(mentions(replayed("crowded", {}, wrong).replayed.notes, "does not reproduce"));
        QVERIFY(mentions(trafficOf(trace, machineOf(*trace).settings, wrong).notes, "does not reproduce"));
        QVERIFY(
            !mentions(replayed("crowded", {{"machine.pool", "4M"}}).replayed.notes, "does not reproduce"));
    }

    void forcedBouncesEndOnlyWhenAsked() {
        const Assignment line{"machine.cmdline", "root=/dev/vda1 ro"};
        const std::vector<std::pair<std::vector<Assignment>, bool>> cases{
            {{line}, true},
            {{line, {"machine.memory", "16G"}}, true},
            {{line, {"init.force", "false"}}, false},
            {{{"machine.swiotlb", "default"}}, false}};
        for (const auto& trace : {fixture("crowded"), withHeader("crowded", "")}) {
            for (const auto& [changes, bounces] : cases) {
                const Scenario settings = changed(machineOf(*trace).settings, changes);
                const Sizing sizing = sizePool(trafficOf(trace, settings, {}));
                QCOMPARE(sizing.verdict, bounces ? SizingVerdict::Advised : SizingVerdict::NothingBounces);
                QVERIFY(mentions(sizing.notes, bounces ? "stay forced" : "goes direct"));
                QCOMPARE(replayTrace(trace, settings, {}).replayed.totals.bouncedMappings > 0, bounces);
            }
        }
    }

    void thePeakAndItsNoteCountEarlierSlots() {
        const auto trace = withHeader("four-cpus", "# bouncescope: used_at_start=30000\n");
        const Sizing sizing = sizePool(trafficOf(trace, machineOf(*trace).settings, {}));
        QVERIFY(sizing.peak > 30'000U);
        QVERIFY(mentions(sizing.notes, "the peak includes it"));
        QVERIFY(!mentions(sizing.notes, "leave that out"));
    }

    void aGivenMaskOverridesTheInferredOne() {
        QCOMPARE(replayed("crowded", {}).replayed.totals.failures(FailureCause::Fragmented), 2U);
        QCOMPARE(replayed("crowded", {}, {{"0000:00:07.0", 0}}).replayed.totals.failedMappings, 0U);
    }

    void aReplayFollowsThePoolAndTheKernel() {
        QCOMPARE(replayed("pool-full", {{"machine.pool", "1M"}}).replayed.totals.failedMappings, 0U);
        QVERIFY(replayed("four-cpus", {{"machine.pool", "256K"}, {"machine.areas", "1"}})
                    .replayed.totals.failedMappings > 0);
        const Totals lostForce = replayed("four-cpus", {{"machine.kernel", "5.19-rc1"}}).replayed.totals;
        QCOMPARE(lostForce.bouncedMappings, 0U);
        QCOMPARE(lostForce.copiedIn, 0_B);
        QVERIFY_THROWS_EXCEPTION(InputError, replayed("four-cpus", {{"mount.msize", "8K"}}));
    }

    void headroomIsRoundedAsTheKernelWill_data() {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<uint>("headroom");
        QTest::addColumn<uint>("advised");
        QTest::newRow("segments") << "5.19" << 0U << 1152U;
        QTest::newRow("segments, headroom") << "5.19" << 25U << 1536U;
        QTest::newRow("powers of two") << "6.12" << 0U << 2048U;
        QTest::newRow("powers of two, headroom") << "6.12" << 25U << 4096U;
    }
    void headroomIsRoundedAsTheKernelWill() {
        QFETCH(QString, kernel);
        QFETCH(uint, headroom);
        QFETCH(uint, advised);
        const Sizing sizing = sizePool(
            failingAt({{"machine.kernel", kernel.toStdString()}}, 1100, [](SlotCount) { return false; }),
            headroom);
        QCOMPARE(sizing.advised->slotCount, advised);
        QCOMPARE(sizing.advisedCmdline, "swiotlb=" + std::to_string(advised) + ",force");
        QCOMPARE(sizing.byDefault.slotCount, defaultPoolSlots);
    }

    void aLargerSizeThatFailsIsPassedOver() {
        const Sizing sizing = sizePool(failingAt({}, 1000, [](SlotCount size) { return size == 2048; }));
        QCOMPARE(sizing.smallest->slotCount, 1024U);
        QCOMPARE(sizing.advised->slotCount, 4096U);
    }

    void noSizeIsAdvisedBeyondLowMemory() {
        const Sizing sizing =
            sizePool(failingAt({{"machine.memory", "512M"}}, 200'000, [](SlotCount) { return false; }));
        QCOMPARE(sizing.verdict, SizingVerdict::BeyondLowMemory);
        QCOMPARE(sizing.largest, 131'072U);
        QVERIFY(!sizing.largerPoolHelps());
    }

    void theAdviceCuresAnExhaustedPool() {
        Scenario scenario = loadScenario("pool-exhausted");
        const Sizing sizing = sizePool(trafficOf(scenario, 1));
        QVERIFY(sizing.largerPoolHelps());
        scenario.machine.cmdline = sizing.advisedCmdline;
        QCOMPARE(simulate(scenario).totals.failedMappings, 0U);
    }

    void noSizeCuresAnOversizedMapping() {
        const Sizing sizing = sizePool(trafficOf(loadScenario("oversized-mapping"), 1));
        QCOMPARE(sizing.verdict, SizingVerdict::Incurable);
        QCOMPARE(sizing.incurable, FailureCause::Oversized);
        QVERIFY(!sizing.largerPoolHelps());
    }

    void aTraceWithFailuresGivesALowerBound() {
        for (const auto& [name, failed] : {std::pair{"pool-full", true}, std::pair{"four-cpus", false}}) {
            const auto trace = fixture(name);
            const Sizing sizing = sizePool(trafficOf(trace, machineOf(*trace).settings, {}));
            QCOMPARE(sizing.lowerBound, failed);
            QCOMPARE(sizing.largerPoolHelps(), failed);
        }
    }

    void aTableOfCallsIsSizedAsATraceIs() {
        InputFile file(test::fixturePath("ops/6.12-nvme.tsv.gz"), 1_MiB);
        QVERIFY(holdsOpsTable(file));
        const auto trace = std::make_shared<const Trace>(readOpsTrace(file));
        const Sizing sizing = sizePool(trafficOf(trace, machineOf(*trace).settings, {}));
        QCOMPARE(sizing.peak, 67U);
        QCOMPARE(sizing.advised->slotCount, 256U);
    }
};

BOUNCESCOPE_SUITE(SizingTest)

} // namespace bouncescope

#include "sizing_test.moc"
