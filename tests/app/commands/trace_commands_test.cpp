#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTemporaryDir>

namespace bouncescope {

class TraceCommandsTest : public QObject {
    Q_OBJECT
    static QString fixture(const std::string& name) { return test::fixturePath("traces/" + name).c_str(); }

private slots:
    void traceHasEveryFieldOfRun() {
        const auto traced = test::runProgram({"trace", "real-ls", "--json"}).json();
        const auto simulated =
            test::runProgram({"run", "wsl2-ls", "--set", "workload.entries=1", "--json"}).json();
        for (const auto& field : simulated.items()) {
            QVERIFY2(traced.contains(field.key()), field.key().c_str());
        }
        QCOMPARE(traced.at("requests"), 180);
        QVERIFY(test::runProgram({"list"}).out.contains("real-ls"));
    }

    void aTraceMayComeThroughAPipe() {
        QFile file(fixture("pool-full.v7.dat.gz"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray bytes = file.readAll();
        QCOMPARE(test::runProgram({"trace", "-", "--json"}, bytes).json().at("bounced_mappings"), 164);
        QCOMPARE(test::runProgram({"size", "-", "--json"}, bytes).json().at("cmdline"), "swiotlb=512,force");
    }

    void aSettingReplaysTheTrace() {
        const auto json =
            test::runProgram({"trace", "real-ls", "--set", "machine.pool=256K", "--json"}).json();
        QCOMPARE(json.at("boot").at("slots"), 128);
        QVERIFY(json.at("failed_mappings") > 0);
        QCOMPARE(json.at("recorded").at("failed_mappings"), 0);
    }

    void compareAndExportTakeTraces() {
        const auto json = test::runProgram({"compare", "real-ls", fixture("stock.txt.gz"), "--vs",
                                            "machine.pool=256K", "--json"})
                              .json();
        QCOMPARE(json.at("runs").at(0).at("basis"), "measured");
        QVERIFY(json.at("runs").at(1).at("peak_slots").is_null());
        QVERIFY(json.at("runs").at(2).at("failed_mappings") > 0);
        const QTemporaryDir folder;
        QFile picture(folder.filePath("a.svg"));
        QCOMPARE(
            test::runProgram({"export", "real-ls", "--chart", "occupancy", "-o", picture.fileName()}).status,
            0);
        QVERIFY(picture.open(QIODevice::ReadOnly));
        QVERIFY(picture.readAll().contains("measured"));
    }

    void sizeReadsCounterSamples() {
        const QByteArray samples =
            "# bouncescope: mode=counters\n# bouncescope: release=6.8.0\n"
            "# bouncescope: cmdline=quiet\n# bouncescope: cpus=2\n"
            "time_s\tused\tslots\thiwater\n1.0\t10\t32768\t10\n1.1\t30\t32768\t32700\n";
        const auto json = test::runProgram({"size", "-", "--json"}, samples).json();
        QCOMPARE(json.at("cmdline"), "quiet swiotlb=131072");
        QCOMPARE(json.at("peak_slots"), 32700);
        QCOMPARE(json.at("larger_pool_helps"), true);
        QCOMPARE(json.at("lower_bound"), true);
    }

    void sizeSaysWhenNoSizeWillDo() {
        const auto json = test::runProgram({"size", "oversized-mapping", "--json"}).json();
        QVERIFY(json.at("slots").is_null());
        QCOMPARE(json.at("larger_pool_helps"), false);
    }

    void badInputSaysWhatToDo_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QByteArray>("message");
        QTest::newRow("stock") << QStringList{"size", fixture("stock.txt.gz")}
                               << QByteArray("bouncescope-capture");
        QTest::newRow("device") << QStringList{"size", "real-ls", "--min-align-mask", "nvme0=0xfff"}
                                << QByteArray("it has: 0000:00:02.0");
        QTest::newRow("mask") << QStringList{"trace", "real-ls", "--min-align-mask", "4096"}
                              << QByteArray("such as 0xfff");
        QTest::newRow("empty") << QStringList{"size", "-"} << QByteArray("is empty");
    }
    void badInputSaysWhatToDo() {
        QFETCH(QStringList, arguments);
        QFETCH(QByteArray, message);
        const auto result = test::runProgram(arguments);
        QCOMPARE(result.status, 2);
        QVERIFY2(result.err.contains(message), result.err);
    }
};

BOUNCESCOPE_SUITE(TraceCommandsTest)

} // namespace bouncescope

#include "trace_commands_test.moc"
