#include "core/base/output_file.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTemporaryDir>

namespace bouncescope {

class EngineCommandsTest : public QObject {
    Q_OBJECT
    static QByteArray opsTable(const char* slot) {
        return QByteArray("op\tcpu\tid\torig_addr\tsize\tmin_align_mask\talloc_align_mask\tdir\tslot\n"
                          "map\t0\t0\t0x1000\t100\t0\t0\tto\t0\nmap\t0\t1\t0x2000\t4096\t0\t0\tfrom\t") +
               slot + '\n';
    }

private slots:
    void listNamesTheBuiltInScenarios() { QVERIFY(test::runProgram({"list"}).out.startsWith("wsl2-ls ")); }

    void bootHasItsFields() {
        const auto json =
            test::runProgram({"boot", "--json", "--cmdline", "swiotlb=64M", "--memory", "6G", "--cpus", "2"})
                .json();
        QVERIFY(json.at("pool") == true && json.at("slots") == 256 && json.at("areas") == 2 &&
                json.at("force_bounce") == false);
        QVERIFY(!json.at("reasons").empty() && !json.at("log").empty() && json.at("warnings").size() == 1);
    }

    void runHasItsFieldsAndRepeatsByteForByte() {
        const auto first = test::runProgram({"run", "wsl2-regression", "--json"});
        QCOMPARE(test::runProgram({"run", "wsl2-regression", "--json", "-v"}).out, first.out);
        QVERIFY(first.err.isEmpty());
        for (const char* field :
             {"elapsed_ns", "system_ns", "requests", "failed_requests", "messages", "mappings",
              "bounced_mappings", "failed_mappings", "bytes_copied_in", "bytes_copied_out", "peak_slots",
              "retries", "bytes_per_second", "latency_ns", "phases_ns", "bound_by", "basis", "boot"}) {
            QVERIFY2(!first.json().at(field).is_null(), field);
        }
    }

    void theCsvHasARowARequest() {
        const QTemporaryDir folder;
        QFile csv(folder.filePath("requests.csv"));
        const auto json =
            test::runProgram({"run", "-", "--json", "--csv", csv.fileName()}, "[machine]\ncpus = 2").json();
        QVERIFY(csv.open(QIODevice::ReadOnly));
        QCOMPARE(csv.readAll().count('\n'), json.at("requests").get<int>() + 1);
    }

    void theCsvNeverReplacesTheInputOrMixesWithJson() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("mine.toml");
        writeFile(file.toStdString(), "seed = 2\n");
        QCOMPARE(test::runProgram({"run", file, "--csv", file}).status, 2);
        QCOMPARE(test::runProgram({"run", file, "--csv", "-", "--json"}).status, 2);
        QCOMPARE(test::runProgram({"run", file}).status, 0);
    }

    void aFailingKernelIsStillExitZero() {
        QCOMPARE(test::runProgram({"run", "oversized-mapping"}).status, 0);
    }

    void anUnwritableFileIsExitOne() {
        QCOMPARE(test::runProgram({"run", "wsl2-ls", "--csv", "/dev/full"}).status, 1);
    }

    void badInputIsExitTwo_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QByteArray>("message");
        QTest::newRow("file") << QStringList{"run", "-"} << QByteArray("<stdin>:2: machine.cpus");
        QTest::newRow("name") << QStringList{"run", "wsl-ls"} << QByteArray("did you mean \"wsl2-ls\"");
        QTest::newRow("key") << QStringList{"boot", "--set", "init.forse=1"}
                             << QByteArray("--set: unknown key");
        QTest::newRow("value") << QStringList{"boot", "--memory", "lots"}
                               << QByteArray("--memory: machine.memory");
        QTest::newRow("option") << QStringList{"run", "wsl2-ls", "--fast"} << QByteArray("--fast");
        QTest::newRow("loop") << QStringList{"run", "wsl2-ls", "--set", "run.loop=true"}
                              << QByteArray("run.until");
        QTest::newRow("table") << QStringList{"replay", "-"}
                               << QByteArray("<stdin>:1: the header has no column");
    }
    void badInputIsExitTwo() {
        QFETCH(QStringList, arguments);
        QFETCH(QByteArray, message);
        const auto result = test::runProgram(arguments, "[machine]\ncpus = 'x'\n");
        QCOMPARE(result.status, 2);
        QVERIFY2(result.err.contains(message), result.err);
        QVERIFY(result.out.isEmpty());
    }

    void replayComputesSlotsAndChecksThem() {
        QStringList arguments{"replay", "-", "--cmdline", "swiotlb=force"};
        QCOMPARE(test::runProgram(arguments, opsTable("77")).out, opsTable("2"));
        arguments << "--check";
        QCOMPARE(test::runProgram(arguments, opsTable("2")).status, 0);
        const auto differing = test::runProgram(arguments, opsTable("77"));
        QCOMPARE(differing.status, 1);
        QVERIFY(differing.err.contains("<stdin>:3:"));
    }
};

BOUNCESCOPE_SUITE(EngineCommandsTest)

} // namespace bouncescope

#include "engine_commands_test.moc"
