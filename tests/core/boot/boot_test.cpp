#include "core/machine/boot/boot.h"
#include "core/machine/boot/command_line.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class BootTest : public QObject {
    Q_OBJECT
    static BootOutcome bootWith(const std::vector<std::string>& settings) {
        const Scenario scenario = test::scenarioWith("", settings);
        return boot(scenario.machine, scenario.init);
    }

private slots:
    void onlyRc1LosesForceFromTheCommandLine_data() {
        QTest::addColumn<bool>("forces");
        for (const char* kernel : {"5.18", "a3e230926708", "5.19", "e15db62bc564", "6.1", "6.12"}) {
            QTest::newRow(kernel) << true;
        }
        QTest::newRow("5.19-rc1") << false;
        QTest::newRow("c6af2aa9ffc9") << false;
    }
    void onlyRc1LosesForceFromTheCommandLine() {
        QFETCH(bool, forces);
        const std::string kernel = std::string("machine.kernel=") + QTest::currentDataTag();
        const BootOutcome outcome = bootWith({kernel, "machine.swiotlb=force"});
        QVERIFY(outcome.hasPool());
        QCOMPARE(outcome.forceBounce, forces);
        QVERIFY(bootWith({kernel, "machine.swiotlb=force", "init.force=true"}).forceBounce);
        QVERIFY(bootWith({kernel, "machine.swiotlb=force", "init.late=true"}).forceBounce);
    }

    void theForceFlagAloneMakesNoPool() {
        const BootOutcome outcome = bootWith({"init.force=true"});
        QVERIFY(!outcome.hasPool() && !outcome.forceBounce);
        QVERIFY(!outcome.flags.force.noEffect.empty());
        QVERIFY(outcome.flags.addressingLimit.noEffect.empty());
    }

    void anyLiftsThePoolAboveFourGiB() {
        QVERIFY(bootWith({"machine.memory=8G"}).pool.base.value < (4_GiB).count());
        QVERIFY(bootWith({"machine.memory=8G", "init.any=true"}).pool.base.value >= (4_GiB).count());
    }

    void verboseLogsTheRange() {
        QVERIFY(bootWith({"machine.swiotlb=force", "init.verbose=true"}).log.back().find("mapped [mem") !=
                std::string::npos);
    }

    void lateInitIgnoresTheFlagsAndGetsFourMiB() {
        const BootOutcome outcome = bootWith({"init.late=true", "init.force=true"});
        QCOMPARE(outcome.pool.size(), 4_MiB);
        QVERIFY(!outcome.forceBounce);
        QCOMPARE(outcome.log.at(1), "software IO TLB: only able to allocate 4 MB");
        QVERIFY(!bootWith({"init.late=true", "machine.swiotlb=noforce"}).hasPool());
    }

    void anEncryptedGuestTakesSixPercentOfRam() {
        const auto poolOf = [](const char* memory, const char* more) {
            return bootWith(
                       {"machine.platform=encrypted-guest", std::string("machine.memory=") + memory, more})
                .pool.size();
        };
        QCOMPARE(poolOf("512M", "machine.kernel=6.1"), 64_MiB);
        QCOMPARE(poolOf("8G", "machine.kernel=5.19"), 491_MiB + 768_KiB);
        QCOMPARE(poolOf("8G", "machine.kernel=6.1"), 512_MiB);
        QCOMPARE(poolOf("64G", "machine.kernel=6.1"), 1_GiB);
        QCOMPARE(poolOf("64G", "machine.pool=8M"), 8_MiB);
    }

    void aMistakeIsExplained_data() {
        QTest::addColumn<QString>("advice");
        QTest::newRow("swiotlb=64M") << "meant swiotlb=32768.";
        QTest::newRow("swiotlb=512M,force") << "meant swiotlb=262144,force.";
        QTest::newRow("swiotlb=force,65536") << "meant swiotlb=65536,force.";
        QTest::newRow("swiotlb=FORCE") << "meant swiotlb=force.";
        QTest::newRow("swiotlb=67108864") << "meant swiotlb=32768.";
        QTest::newRow("swiotlb=0") << "meant swiotlb=noforce.";
        QTest::newRow("swiotbl=force") << "meant swiotlb=force.";
        QTest::newRow("ro -- swiotlb=force") << "goes to init";
    }
    void aMistakeIsExplained() {
        QFETCH(QString, advice);
        const auto warnings =
            bootWith({"machine.memory=6G", std::string("machine.cmdline=") + QTest::currentDataTag()})
                .warnings;
        QVERIFY2(QString::fromStdString(warnings.at(0)).contains(advice), warnings.at(0).c_str());
    }

    void aCorrectLineGetsNoWarning() {
        QVERIFY(bootWith({"machine.cmdline=ro swiotlb=0x10000,4,force nr_cpus=2"}).warnings.empty());
    }

    void anAreaCountCostsOldKernelsTheirForce() {
        const BootOutcome outcome =
            bootWith({"machine.kernel=5.19", "machine.memory=6G", "machine.cmdline=swiotlb=1024,4,force"});
        QVERIFY(!outcome.forceBounce);
        QCOMPARE(outcome.warnings.size(), 1U);
    }

    void anEncryptedGuestTakesTheDefaultSizeAsNoChoice() {
        const BootOutcome outcome = boot({"6.12", "encrypted-guest", 1, 8_GiB, "swiotlb=32768"});
        QVERIFY(outcome.pool.slotCount > 32768);
        QCOMPARE(outcome.warnings.size(), 1U);
        QVERIFY(boot({"6.12", "encrypted-guest", 1, 8_GiB, ""}).warnings.empty());
    }

    void rewritingKeepsTheOtherWords() {
        QCOMPARE(withSwiotlb(R"(a="x y" swiotlb=1 b swiotlb=force -- c)", {256, 2, ForceMode::Force}),
                 R"(a="x y" swiotlb=256,2,force b -- c)");
        QCOMPARE(withSwiotlb("a -- c", {std::nullopt, 4}), "a swiotlb=,4 -- c");
        QCOMPARE(withSwiotlb("a swiotlb=force", {}), "a");
        QCOMPARE(withSwiotlb("a b=\"c", {.mode = ForceMode::Force}), "a swiotlb=force b=\"c");
        QCOMPARE(withSwiotlb("", {256, 2, ForceMode::Force}, false), "swiotlb=256,2 swiotlb=force");
    }
};

BOUNCESCOPE_SUITE(BootTest)

} // namespace bouncescope

#include "boot_test.moc"
