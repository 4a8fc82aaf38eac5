#include "core/base/error.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/trace_replay.h"
#include "core/sources/trace/trace_run.h"
#include "core/sources/trace/traced_machine.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class DevicesTest : public QObject {
    Q_OBJECT

    static Run runWith(const std::string& name, const std::vector<std::string>& settings = {}) {
        return simulate(test::scenarioWith(name, settings));
    }

    static std::vector<MappingDetail> mappingsOf(const Run& run) {
        std::vector<MappingDetail> all;
        run.details->forEachMapping(Nanoseconds{0}, run.end,
                                    [&](const MappingDetail& each) { all.push_back(each); });
        return all;
    }

    static Scenario twoDisks(const std::string& secondName) {
        Scenario scenario = test::scenarioWith("", {"workload.kind=block", "workload.size=1M",
                                                    "costs.disk_threads=1", "costs.jitter_percent=0"});
        scenario.workloads.push_back(scenario.workloads.front());
        applySetting(scenario, {"workload.2.device", secondName});
        return scenario;
    }

private slots:
    void aDeviceSaysWhyItBounces_data() {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("reason");
        QTest::addColumn<QString>("sentence");
        QTest::newRow("forced") << "wsl2-ls" << "workload.entries=2" << "forced"
                                << "bounces: the kernel forces it.";
        QTest::newRow("force lost") << "wsl2-ls" << "machine.kernel=5.19-rc1" << ""
                                    << "goes direct: it reaches its buffers.";
        QTest::newRow("mask") << "limited-device" << "workload.size=64K" << "mask"
                              << "bounces: its 32 address bits reach only the first 4 GiB.";
        QTest::newRow("force comes before the mask") << "limited-device" << "machine.swiotlb=force"
                                                     << "forced" << "bounces: the kernel forces it.";
        QTest::newRow("encrypted") << "wsl2-ls" << "machine.platform=encrypted-guest" << "encrypted"
                                   << "bounces: memory is encrypted.";
        QTest::newRow("bypass") << "wsl2-ls" << "mount.access_platform=false" << ""
                                << "goes direct: it bypasses the DMA layer.";
    }
    void aDeviceSaysWhyItBounces() {
        QFETCH(QString, scenario);
        QFETCH(QString, setting);
        const Run run = runWith(scenario.toStdString(), {setting.toStdString(), "run.until=20ms"});
        QCOMPARE(run.deviceName(0), "9p");
        QVERIFY(run.totals.devices.at(0).mappings > 0);
        QTEST(QString::fromStdString(std::string(nameOf(run.totals.devices.at(0).reason()))), "reason");
        QTEST(QString::fromStdString(run.epochs->front().verdict.devices.at(0).sentence), "sentence");
    }

    void deviceTotalsAgreeWithTheMappings_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("setting");
        QTest::newRow("three devices, cut short") << "encrypted-guest" << "run.until=5ms";
        QTest::newRow("failures") << "pool-exhausted" << "seed=1";
        QTest::newRow("added pools") << "pool-exhausted" << "machine.dynamic=true";
        QTest::newRow("a trace") << "traces/crowded.txt.gz" << "";
    }
    void deviceTotalsAgreeWithTheMappings() {
        QFETCH(QString, source);
        QFETCH(QString, setting);
        const Run run = setting.isEmpty() ? runOf(loadTrace(test::fixturePath(source.toStdString())))
                                          : runWith(source.toStdString(), {setting.toStdString()});
        const std::vector<MappingDetail> mappings = mappingsOf(run);
        QCOMPARE(mappings.size(), run.totals.mappings);
        QVERIFY(run.totals.devices.size() > 1);

        std::uint64_t bounced = 0;
        for (std::size_t id = 0; id < run.totals.devices.size(); ++id) {
            DeviceTotals counted;
            std::vector<Nanoseconds> holds;
            for (const MappingDetail& detail : mappings) {
                const Mapping& mapping = detail.mapping;
                if (detail.device != id) {
                    continue;
                }
                ++counted.mappings;
                counted.failedMappings += mapping.route == Route::Failed ? 1 : 0;
                if (mapping.bounced() && mapping.freedAt == never) {
                    ++counted.heldMappings;
                } else if (mapping.bounced()) {
                    holds.push_back(mapping.freedAt - mapping.mappedAt);
                }
            }
            const DeviceTotals& totals = run.totals.devices[id];
            bounced += totals.bouncedMappings();
            QCOMPARE(totals.mappings, counted.mappings);
            QCOMPARE(totals.failedMappings, counted.failedMappings);
            QCOMPARE(totals.heldMappings, counted.heldMappings);
            QVERIFY(totals.peakSlots > 0 && totals.peakSlots <= run.totals.peakSlots);
            QCOMPARE(run.devices[id].holdTime.has_value(), !holds.empty());
            if (const auto& reported = run.devices[id].holdTime) {
                const LatencySummary exact = percentilesOf(holds);
                QCOMPARE(reported->max, exact.max);
                QVERIFY(std::chrono::abs(reported->p50 - exact.p50) <= exact.p50 / 200);
                QVERIFY(std::chrono::abs(reported->p99 - exact.p99) <= exact.p99 / 200);
            }
        }
        QCOMPARE(bounced, run.totals.bouncedMappings);

        for (const MappingDetail& detail : mappings) {
            if (detail.pool) {
                const PoolTotals& pool = run.totals.pools.at(*detail.pool);
                const Bytes offset{detail.bounceAddress.value().value - pool.geometry.base.value};
                QVERIFY(offset + detail.mapping.size <= pool.geometry.size());
                QCOMPARE(pool.firstSlot + offset / slotSize,
                         detail.mapping.run.first + detail.mapping.padding);
            }
        }
    }

    void holdTimesSurviveABranch() {
        Scenario scenario = test::scenarioWith("encrypted-guest", {"run.until=30ms"});
        Recorder live(scenario);
        live.advanceTo(never, ~0U);
        addChange(scenario, std::chrono::milliseconds{25}, {"costs.disk_service", "1 ms"});
        live.branch(scenario);
        live.advanceTo(never, ~0U);
        const Run whole = simulate(scenario);
        QCOMPARE(whole.devices.size(), 3U);
        QVERIFY(std::ranges::equal(live.snapshot().devices, whole.devices, {}, &RunDevice::holdTime,
                                   &RunDevice::holdTime));
    }

    void noBufferLiesInAPool() {
        const Run run = runWith("", {"machine.swiotlb=force", "machine.memory=2G", "workload.kind=read",
                                     "workload.size=64K", "workload.tasks=16"});
        const Geometry pool = run.totals.pools.at(0).geometry;
        std::size_t below = 0;
        for (const MappingDetail& detail : mappingsOf(run)) {
            const Mapping& mapping = detail.mapping;
            QVERIFY(mapping.address + mapping.size <= pool.base ||
                    mapping.address >= pool.base + pool.size());
            below += mapping.address < pool.base ? 1 : 0;
        }
        QVERIFY(below > 0);
    }

    void workloadsShareADeviceOnlyByName() {
        const Run shared = simulate(twoDisks("disk"));
        const Run apart = simulate(twoDisks("backup"));
        QCOMPARE(shared.devices.size(), 1U);
        QCOMPARE(apart.deviceName(1), "backup");
        QCOMPARE(apart.totals.devices.at(1).mappings * 2, apart.totals.mappings);
        QVERIFY(apart.end * 3 < shared.end * 2);
    }

    void aNameIsSavedAndReachesTheLog() {
        const Scenario named =
            test::scenarioWith("oversized-mapping", {"workload.device=usb \"1\"", "mount.device=share"});
        QCOMPARE(parseScenario(toToml(named), "saved"), named);
        const Run run = simulate(named);
        QVERIFY(run.log->back().text.starts_with("usb \"1\": swiotlb buffer is full"));
        QVERIFY(toToml(loadScenario("oversized-mapping")).find("device =") == std::string::npos);
    }

    void aNameFitsOneKindOfDevice() {
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 checkRunnable(test::scenarioWith("pool-fragmented", {"workload.device=x"})));
        QVERIFY_THROWS_EXCEPTION(InputError, test::scenarioWith("", {"mount.device=two\nlines"}));
    }

    void aLaterChangeAddsItsDeviceAndPoolToTheLists() {
        Scenario scenario = test::scenarioWith("wsl2-ls");
        const Nanoseconds at = std::chrono::milliseconds{5};
        addChange(scenario, at, {"workload.kind", "block"});
        const Run run = simulate(scenario);
        QCOMPARE(run.details->instantAt(at / 2).totals.devices.size(), 1U);
        QCOMPARE(run.deviceName(run.requests.at(run.requests.held().last - 1).device), "disk");
        QCOMPARE(run.totals.pools.size(), 2U);
        QVERIFY(!run.totals.pools[1].wasAdded() && run.totals.pools[1].madeAt >= at);
    }

    void aRunEndsWhenAToggleCutsItsRequestsDifferently() {
        Scenario scenario =
            test::scenarioWith("", {"machine.memory=8G", "init.force=true", "workload.kind=block",
                                    "workload.size=8M", "workload.block=1M"});
        const Nanoseconds end = simulate(scenario).end;
        addChange(scenario, end / 2, {"init.force", "false"});
        QVERIFY(simulate(scenario).end < end * 2);
    }

    void aTraceGivesAReasonOnlyWhereItsEventsShowOne() {
        const auto reasonFor = [](const std::string& fields) {
            const std::string line =
                " dd-1 [000] ..... 1.000000: swiotlb_bounced: dev_name: 0000:00:08.0 " + fields + "\n";
            return runOf(std::make_shared<const Trace>(readTraceText(line, "t")))
                .totals.devices.at(0)
                .reason();
        };
        QCOMPARE(reasonFor("dma_mask=ffffffff dev_addr=1000 size=64 FORCE"), BounceReason::Forced);
        QCOMPARE(reasonFor("dma_mask=ffffffff dev_addr=ffffffc1 size=64 NORMAL"), BounceReason::Mask);
        QCOMPARE(reasonFor("dma_mask=ffffffff dev_addr=ffffffc0 size=64 NORMAL"), BounceReason::None);
    }

    void aReplayWithoutForceHasNoReason() {
        const auto trace = loadTrace("real-ls");
        Scenario settings = machineOf(*trace).settings;
        applySetting(settings, {"machine.swiotlb", "default"});
        const WhatIf whatIf = replayTrace(trace, settings, {});
        QCOMPARE(whatIf.recorded.totals.devices.at(0).reason(), BounceReason::Forced);
        QCOMPARE(whatIf.replayed.totals.devices.at(0).reason(), BounceReason::None);
        QVERIFY(!whatIf.replayed.devices.at(0).holdTime);
    }
};

BOUNCESCOPE_SUITE(DevicesTest)

} // namespace bouncescope

#include "devices_test.moc"
