#include "core/analysis/published/study.h"
#include "core/analysis/summary/summary.h"
#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/output/text/study_report.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"
#include "core/sources/sim/simulation.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class TimesTest : public QObject {
    Q_OBJECT

    static Run runOn(std::vector<std::string> settings, const std::vector<std::string>& more = {}) {
        settings.insert(settings.end(), more.begin(), more.end());
        return simulate(test::scenarioWith("", settings));
    }

    static std::vector<std::string> smallReads() {
        return {"machine.cpus=8", "workload.kind=block", "workload.size=8M", "workload.block=4K",
                "workload.depth=64"};
    }

    static double requestsPerSecond(const Run& run) {
        return static_cast<double>(run.totals.requests) / toSeconds(run.end);
    }
    static bool isNear(double value, double wanted) { return std::abs(value / wanted - 1) < 0.05; }
    static bool hasNote(const Run& run, std::string_view words) {
        return std::ranges::any_of(
            run.notes, [&](const std::string& note) { return note.find(words) != std::string::npos; });
    }

    static const StudyRow& rowNamed(const Study& study, std::string_view name) {
        return study.rows.at(std::ranges::find(study.rows, name, &StudyRow::name) - study.rows.begin());
    }

private slots:
    void aDeviceMovesNoMoreThanItsBandwidth_data() {
        QTest::addColumn<QString>("settings");
        const QString disk = "workload.kind=block workload.size=8M workload.depth=16 ";
        const QString packets =
            " workload.packets=200 workload.packet=32K workload.ring=8 costs.net_bandwidth=100M";
        QTest::newRow("disk reads") << disk + "costs.disk_bandwidth=100M";
        QTest::newRow("disk writes") << disk + "workload.write=true costs.disk_write_bandwidth=100M";
        QTest::newRow("receiving") << "workload.kind=network workload.interval=1ns" + packets;
        QTest::newRow("sending") << "workload.kind=transmit" + packets;
        QTest::newRow("a share")
            << "machine.kernel=6.1 workload.kind=read workload.size=8M costs.host_bandwidth=100M";
    }
    void aDeviceMovesNoMoreThanItsBandwidth() {
        QFETCH(QString, settings);
        std::vector<std::string> list;
        std::ranges::transform(settings.split(' '), std::back_inserter(list), &QString::toStdString);
        const Run run = runOn(list, {"machine.cpus=4", "workload.tasks=4"});
        QVERIFY(isNear(static_cast<double>(summarize(run).bytesPerSecond), 100 << 20));
    }

    void aDiskTakesNoMoreThanItsOperations() {
        QVERIFY(isNear(requestsPerSecond(runOn(smallReads(), {"costs.disk_operations=20000"})), 20'000));
    }

    void waitingForACpuIsNoGuestWork() {
        const Run deep = runOn(smallReads());
        const Run shallow = runOn(smallReads(), {"workload.depth=1"});
        QCOMPARE(deep.totals.phases[Phase::Guest], shallow.totals.phases[Phase::Guest]);
        QVERIFY(deep.totals.phases[Phase::CpuWait] > deep.totals.phases[Phase::Host]);
        QCOMPARE(shallow.totals.phases[Phase::CpuWait].count(), 0);
        QCOMPARE(summarize(deep).boundBy, Bottleneck::Cpu);
        QVERIFY(hasNote(deep, "A CPU is saturated"));
        QCOMPARE(summarize(shallow).boundBy, Bottleneck::Host);
        QVERIFY(shallow.notes.empty());
    }

    void fourJobsGainOnlyWithAreas() {
        const auto forced = [](const char* areas, const char* tasks) {
            return runOn(smallReads(), {"machine.swiotlb=force", areas, tasks});
        };
        const double one = requestsPerSecond(forced("machine.areas=1", "workload.tasks=1"));
        const Run oneLock = forced("machine.areas=1", "workload.tasks=4");
        QVERIFY(requestsPerSecond(oneLock) <= one);
        QCOMPARE(summarize(oneLock).boundBy, Bottleneck::Locks);
        QVERIFY(hasNote(oneLock, "spinning on locks"));
        QVERIFY(requestsPerSecond(forced("machine.areas=4", "workload.tasks=4")) > 3 * one);
    }

    void tasksThatShareAQueueWaitForItsLockAndEntries() {
        const Run own = runOn(smallReads(), {"workload.tasks=4"});
        const Run shared = runOn(smallReads(), {"workload.tasks=4", "workload.queues=1"});
        QCOMPARE(own.totals.phases[Phase::LockWait].count(), 0);
        QVERIFY(shared.end > own.end * 3 / 2);

        const Run small = runOn(smallReads(), {"machine.swiotlb=force", "workload.tasks=4",
                                               "workload.queues=2", "workload.queue_size=3"});
        QCOMPARE(small.totals.peakSlots, 2 * 3 * 2U);
        QVERIFY(small.totals.phases[Phase::RingWait].count() > 0);
    }

    void aCardSendsFasterOnMoreQueues() {
        const auto sending = [](const char* queues) {
            return runOn({"machine.cpus=4", "machine.swiotlb=force", "workload.kind=transmit",
                          "workload.packets=200", "workload.packet=32K", "workload.ring=8",
                          "workload.tasks=4", "costs.net_rate=1G", queues});
        };
        const Run one = sending("workload.queues=1");
        QVERIFY(sending("workload.queues=4").end * 3 < one.end);
        QCOMPARE(one.totals.copiedIn, 32_KiB * 800);
        QCOMPARE(one.totals.copiedOut, 0_B);
    }

    void oneCardReceivesAndSends() {
        Scenario scenario = test::scenarioWith("", {"workload.kind=network", "workload.packets=10"});
        scenario.workloads.push_back({.kind = "transmit"});
        const Run run = simulate(scenario);
        QCOMPARE(run.devices.size(), 1U);
        QCOMPARE(run.totals.requests, 1010U);
    }

    void aServersQueuesAllFill() {
        const std::vector<std::string> server{
            "machine.cpus=64",     "machine.swiotlb=force", "machine.pool=512M", "machine.memory=64G",
            "workload.kind=block", "workload.size=4M",      "workload.block=4K", "workload.depth=1024",
            "workload.tasks=64",   "workload.queues=64"};
        const Run run = runOn(server, {"costs.disk_service=1s", "run.until=10ms"});
        QCOMPARE(run.totals.devices.at(0).heldMappings, 64U * 1024);
        QVERIFY_THROWS_EXCEPTION(InputError, runOn(server, {"workload.tasks=65"}));
    }

    void aLongSearchCountsAgainstTheSlice() {
        // The ring fills the pool with runs that leave only holes of 28 slots, so each later search is a long
        // one.
        Simulation simulation(std::make_shared<const Plan>(
            test::scenarioWith("", {"machine.swiotlb=force", "machine.pool=64M", "workload.kind=network",
                                    "workload.packet=200K", "workload.ring=1024"})));
        SimulationObserver nobody;
        QVERIFY(!simulation.advance(never, 4000, nobody));
        QVERIFY(simulation.totals().failedMappings > 0 && simulation.totals().failedMappings < 20);
    }

    void aGrowingPoolExplainsWhatItCosts() {
        const std::vector<std::string> deep{"machine.cmdline=swiotlb=1024,force", "workload.kind=block",
                                            "workload.size=64M", "workload.depth=256",
                                            "costs.disk_bandwidth=1G"};
        QVERIFY(hasNote(runOn(deep, {"machine.dynamic=true"}), "Growing costs throughput"));
        QVERIFY(!hasNote(runOn(deep, {"machine.dynamic=true", "machine.pool=64M"}), "Growing"));
    }

    void aLeakKeepsItsSlotsUntilARestart_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("key");
        QTest::newRow("share") << "ls" << "mount.leak_percent";
        for (const char* kind : {"block", "network", "transmit"}) {
            QTest::newRow(kind) << kind << "workload.leak_percent";
        }
    }
    void aLeakKeepsItsSlotsUntilARestart() {
        QFETCH(QString, kind);
        QFETCH(QString, key);
        Scenario scenario = test::scenarioWith(
            "", {"machine.swiotlb=force", "workload.kind=" + kind.toStdString(), key.toStdString() + "=25"});
        const Run run = simulate(scenario);
        const DeviceTotals& device = run.totals.devices.at(0);
        QVERIFY(device.heldMappings * 6 > device.mappings && device.heldMappings * 3 < device.mappings);

        const Instant end = run.details->instantAt(run.end);
        SlotCount owned = 0;
        for (const OwnedRun& held : end.held) {
            owned += held.run.length;
        }
        QCOMPARE(owned, end.usedSlots);
        QCOMPARE(owned, device.heldSlots);

        addChange(scenario, run.end / 2, {key.toStdString(), "0"});
        addChange(scenario, run.end / 2, {"machine.cpus", "2"});
        const Run mended = simulate(scenario);
        QCOMPARE(mended.details->instantAt(mended.end).usedSlots, 0U);
        std::uint64_t listed = 0;
        std::uint64_t neverFreed = 0;
        mended.details->forEachMapping(Nanoseconds{0}, mended.end, [&](const MappingDetail& detail) {
            ++listed;
            neverFreed += detail.mapping.freedAt == never ? 1 : 0;
        });
        QCOMPARE(listed, mended.totals.mappings);
        QCOMPARE(neverFreed, mended.totals.devices.at(0).heldMappings);
    }

    void theModelHoldsAgainstPublishedFigures() {
        const std::vector<Study> studies = runStudies();
        const Study& locks = studies.at(0);
        for (const StudyRow& row : locks.rows) {
            QVERIFY2(row.use == StudyRow::Use::Direction ||
                         std::abs(row.errorPercent()) < (row.use == StudyRow::Use::Fit ? 1 : 20),
                     row.name.c_str());
        }
        QVERIFY(rowNamed(locks, "patched, 4 jobs, reads").simulated >
                rowNamed(locks, "patched, 1 job, reads").simulated);
        QVERIFY(rowNamed(locks, "patched, 4 jobs, writes").simulated >
                rowNamed(locks, "patched, 1 job, writes").simulated);

        const Study& guests = studies.at(1);
        const auto lossOf = [&](std::string_view name) {
            return rowNamed(guests, name).loss.value().simulated;
        };
        QVERIFY(guests.meanLossError().value() <= 4);
        QVERIFY(lossOf("1 vCPU, forced") > lossOf("8 queues, forced"));
        QVERIFY(lossOf("8 queues, forced") > lossOf("1 queue, forced"));

        const std::string page = InputFile(test::sourcePath("docs/validation.md"), 1_MiB).readAll();
        QVERIFY2(page.find(studiesText(studies)) != std::string::npos,
                 "paste in what `bouncescope validate` prints");
    }
};

BOUNCESCOPE_SUITE(TimesTest)

} // namespace bouncescope

#include "times_test.moc"
