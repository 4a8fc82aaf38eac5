#include "core/analysis/diagnosis/diagnose_file.h"
#include "core/analysis/diagnosis/reproduction.h"
#include "core/analysis/diagnosis/this_machine.h"
#include "core/base/error.h"
#include "core/base/output_file.h"
#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

#include <QTemporaryDir>

namespace bouncescope {

class ReproductionTest : public QObject {
    Q_OBJECT

private slots:
    void theScenarioLogsTheSameCause_data() {
        QTest::addColumn<QByteArray>("log");
        for (const auto& row : test::readFixtureTable("logs/cases.tsv")) {
            const std::string log =
                InputFile(test::fixturePath("logs/" + row.at("file")).string(), largestLog).readAll();
            if (row.at("cause") != "no_evidence") {
                QTest::newRow(row.at("file").c_str()) << QByteArray::fromStdString(log);
            }
        }
        const std::vector<std::array<int, 3>> failures{
            {4096, 128, 127},   {262144, 256, 129},   {131072, 512, 300},   {4096, 4096, 2000},
            {9100, 2048, 2046}, {262144, 32768, 200}, {300000, 1024, 1000}, {131072, 128, 60}};
        for (const char* release : {"5.4.0", "5.19.0-rc1", "6.1.0", "6.12.1-microsoft-standard-WSL2"}) {
            for (const auto& [size, total, used] : failures) {
                QTest::addRow("%s %d %d %d", release, size, total, used)
                    << QString::asprintf("Linux version %s\nnr_cpu_ids:4\nd 0: swiotlb buffer is full (sz: "
                                         "%d bytes), total "
                                         "%d (slots), used %d (slots)\n",
                                         release, size, total, used)
                           .toUtf8();
            }
            QTest::addRow("%s, no pool", release)
                << "Linux version " + QByteArray(release) + "\nd 0: DMA addr 0x104a3c040+1522 overflow\n";
        }
    }
    void theScenarioLogsTheSameCause() {
        QFETCH(QByteArray, log);
        const BootDiagnosis real = diagnoseBytes("log", log.toStdString()).verdict();
        const Scenario scenario = parseScenario(toToml(reproduce(real).value()), "scenario");
        const Run run = simulate(scenario);
        std::string simulatedLog = "Kernel command line: " + scenario.machine.cmdline + '\n';
        for (const LogLine& line : *run.log) {
            simulatedLog += line.fromKernel ? "[0.0] " + line.text + '\n' : "";
        }
        const BootDiagnosis again = diagnoseBytes("run", simulatedLog).verdict();
        QVERIFY2(again.cause == (real.cause == Cause::FullUnknown ? Cause::Exhausted : real.cause),
                 simulatedLog.c_str());
        QCOMPARE(run.totals.failedMappings > 0, isFailure(real.cause));
        if (real.poolSlots) {
            const std::uint64_t fewest = real.cause == Cause::Fragmented ? 512 : 0;
            QCOMPARE(again.poolSlots.value(), std::max(*real.poolSlots, fewest));
        }
        if (real.cause == Cause::Fragmented || real.cause == Cause::Exhausted) {
            const FailureCause cause =
                real.cause == Cause::Fragmented ? FailureCause::Fragmented : FailureCause::Exhausted;
            QVERIFY(2 * run.totals.failures(cause) > run.totals.failedMappings);
        }
    }

    void aKernelThatLosesForceDoesNotBounce() {
        const auto diagnosis =
            diagnoseBytes("log", "Linux version 5.19.0-rc1-microsoft\nKernel command line: swiotlb=force\n");
        const Totals totals = simulate(reproduce(diagnosis.verdict()).value()).totals;
        QVERIFY(totals.bouncedMappings == 0 && totals.apertures > 0);
    }

    void thisMachineComesFromProc() {
        const QTemporaryDir folder;
        const std::filesystem::path root = folder.path().toStdString();
        QVERIFY_THROWS_EXCEPTION(InputError, scenarioOfMachine(root));
        std::filesystem::create_directories(root / "proc/sys/kernel");
        writeFile(root / "proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n");
        writeFile(root / "proc/cmdline", "initrd=\\initrd.img swiotlb=force\n");
        writeFile(root / "proc/meminfo", "MemTotal:       16777216 kB\nMemFree: 1 kB\n");
        writeFile(root / "proc/cpuinfo", "processor\t: 0\nflags\t: fpu sev\n\nprocessor\t: 1\n");
        writeFile(root / "proc/mounts",
                  "/dev/sdc / ext4 rw 0 0\ndrivers /usr/lib/wsl 9p ro,msize=65536,trans=fd 0 0\n"
                  "drvfs /mnt/c 9p rw,msize=262144,trans=virtio 0 0\n");
        const Scenario scenario = scenarioOfMachine(root);
        QCOMPARE(scenario.machine,
                 (MachineConfig{"5.15", "wsl2", 2, 16_GiB, "initrd=\\initrd.img swiotlb=force"}));
        QCOMPARE(scenario.mount.options, "rw,msize=262144,trans=virtio");
        QCOMPARE(parseScenario(toToml(scenario), "scenario"), scenario);
    }
};

BOUNCESCOPE_SUITE(ReproductionTest)

} // namespace bouncescope

#include "reproduction_test.moc"
