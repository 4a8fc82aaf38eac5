#include "core/analysis/diagnosis/diagnose_file.h"
#include "core/analysis/diagnosis/reproduction.h"
#include "core/base/error.h"
#include "core/machine/platform/platform.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class PlatformsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        addPlatform("toy-board", R"(
            [platform]
            title = "Toy board"
            based_on = "qemu"
            command_line_advice = "It goes in toy.txt."

            [memory]
            page_size = "16 KiB"
            low_limit = "2 GiB"
            ranges = [{ start = "1 GiB", size = "512 MiB" }, { start = 0x200000000 }]

            [devices]
            block = { name = "card", log_name = "toy-mmc 0", dma_bits = 31 }

            [costs]
            disk_service = { value = "5 ms", basis = "measured" }

            [signs]
            log = ["Machine model: Toy Board"]
            release = ["-toy"]
            cpu_flags = ["toy tiny"]
            )",
                    "toy-board.toml");
    }

    void aMadeUpBoardBootsByItsOwnMemoryMap() {
        QVERIFY(!boot({"6.12", "toy-board", 1, 512_MiB}).hasPool());
        const BootOutcome outcome = boot({"6.12", "toy-board", 1, 1_GiB});
        QCOMPARE(outcome.flags.addressingLimit.source, "RAM above 2 GiB");
        QCOMPARE(outcome.pool.base, Address{} + 1_GiB + 512_MiB - 8_MiB - 64_MiB);
        QCOMPARE(outcome.topOfMemory, Address{} + 8_GiB + 512_MiB);
        QCOMPARE(outcome.searchRule.pageSize, 16_KiB);
        QCOMPARE(boot({"6.12", "toy-board", 1, 1_GiB, "swiotlb=262144"}).pool.size(), 256_MiB);
    }

    void aMadeUpBoardSimulates() {
        const auto runOn = [](const std::string& platform) {
            return simulate(test::scenarioWith("", {"machine.platform=" + platform, "machine.memory=1G",
                                                    "workload.kind=block", "workload.size=1M"}));
        };
        const Run toy = runOn("toy-board");
        QVERIFY(toy.totals.mappings > 0);
        QCOMPARE(toy.totals.bouncedMappings, toy.totals.mappings);
        QVERIFY(toy.end > std::chrono::milliseconds{4});
        const Run plain = runOn("qemu");
        QCOMPARE(plain.totals.bouncedMappings, 0U);
        QVERIFY(plain.end < std::chrono::milliseconds{4});
    }

    void aMadeUpBoardIsRecognised() {
        const std::string failure = "d 0: swiotlb buffer is full (sz: 4096 bytes), total 32768 (slots), used "
                                    "32768 (slots)\n";
        for (const char* sign : {"[ 0.0] Machine model: Toy Board rev 2\n", "Linux version 6.6.50-toy\n"}) {
            const BootDiagnosis diagnosis = diagnoseBytes("log", sign + failure).verdict();
            QVERIFY(diagnosis.findings.front().advice.find("It goes in toy.txt.") != std::string::npos);
            QCOMPARE(reproduce(diagnosis)->machine.platform, "toy-board");
        }
        QCOMPARE(reproduce(diagnoseBytes("log", failure).verdict())->machine.platform, "qemu");
        QCOMPARE(platformWithCpuFlags("flags\t: tiny fpu toy\n")->name, "toy-board");
        QVERIFY(platformWithCpuFlags("flags\t: toy fpu\n") == nullptr);
    }

    void aMistakeNamesItsLine_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("error");
        const auto row = [](const char* name, const char* text, const char* error) {
            QTest::newRow(name) << QString("[platform]\ntitle = 'T'\n") + text << error;
        };
        row("cost", "based_on = 'qemu'\n[costs]\nkik = { value = '1 us', basis = 'assumed' }",
            R"(p.toml:5: unknown key "kik"; did you mean "kick"?)");
        row("key", "based_on = 'qemu'\nencryptd = true", R"(p.toml:4: unknown key "encryptd")");
        row("table", "based_on = 'qemu'\n[cost]", R"(p.toml:4: unknown key "cost")");
        row("driver", "based_on = 'qemu'\n[devices]\nblok = { dma_bits = 32 }",
            R"(p.toml:5: unknown key "blok")");
        row("basis", "based_on = 'qemu'\n[costs]\nkick = { value = '1 us', basis = 'felt' }",
            "p.toml:5: basis:");
        row("no rate", "based_on = 'qemu'\n[costs]\ncopy_rate = { value = 0, basis = 'assumed' }",
            "p.toml:5: value:");
        row("base", "based_on = 'qmeu'", "p.toml:3: based_on: unknown platform");
        row("no base", "", "p.toml:1: architecture is missing");
        row("architecture", "based_on = 'qemu'\narchitecture = 'vax'", "p.toml:4: architecture:");
        row("overlap", "based_on = 'qemu'\n[memory]\nranges = [{ start = 0, size = '2G' }, { start = '1G' }]",
            "p.toml:5: ranges must rise");
    }
    void aMistakeNamesItsLine() {
        QFETCH(QString, text);
        QFETCH(QString, error);
        try {
            addPlatform("mistaken", text.toStdString(), "p.toml");
            QFAIL("it was accepted");
        } catch (const InputError& refusal) {
            QVERIFY2(QString(refusal.what()).startsWith(error), refusal.what());
        }
    }
};

BOUNCESCOPE_SUITE(PlatformsTest)

} // namespace bouncescope

#include "platforms_test.moc"
