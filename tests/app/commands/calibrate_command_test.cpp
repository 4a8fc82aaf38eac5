#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace bouncescope {

class CalibrateCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString put(const QString& name, const QByteArray& content) {
        QFile file(folder_.filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(content) == content.size() ? file.fileName()
                                                                                        : QString();
    }

    static QByteArray slowCopies() {
        return "[platform]\r\ntitle = \"Slow \\\"copies\\\"\"\r\nbased_on = "
               "\"encrypted-guest\"\r\n[costs]\r\n"
               "copy_rate = { value = \"100 MiB\", basis = \"measured\" }\r\n";
    }

private slots:
    void whatItWritesIsAPlatform() {
        const QString file = folder_.filePath("mine.toml");
        QCOMPARE(test::runProgram({"calibrate", "--platform", "wsl2", "-o", file}).status, 0);
        QFile written(file);
        QVERIFY(written.open(QIODevice::ReadOnly));
        QVERIFY(
            QString(written.readAll())
                .contains(QRegularExpression(R"(copy_rate = \{ value = "\d+ [MG]iB", basis = "measured")")));
        const auto run =
            test::runProgram({"run", "wsl2-ls", "--set", "workload.entries=1", "--platform", file});
        QVERIFY2(run.out.contains("on wsl2-calibrated-"), run.err);
    }

    void aFigureHoldsThePlatformsValuesAndNotItsPath() {
        const QString file = put("slow.toml", slowCopies());
        const QString figure = folder_.filePath("a.svg");
        const QStringList source{"export", "wsl2-ls", "--set", "workload.entries=1"};
        const auto table = [&](const QStringList& arguments) {
            const QString csv = folder_.filePath("a.csv");
            const int status = test::runProgram(arguments + QStringList{"-o", csv}).status;
            QFile result(csv);
            return status == 0 && result.open(QIODevice::ReadOnly) ? result.readAll() : QByteArray();
        };
        const QByteArray withFile = table(source + QStringList{"--platform", file});
        QVERIFY(!withFile.isEmpty() &&
                withFile != table(source + QStringList{"--platform", "encrypted-guest"}));
        QCOMPARE(test::runProgram(source + QStringList{"--platform", file, "-o", figure}).status, 0);
        QVERIFY(QFile::remove(file));
        QCOMPARE(table({"export", figure}), withFile);
    }

    void aMistakeNamesTheFileAndLine() {
        const auto run = test::runProgram(
            {"boot", "--platform", put("bad.toml", slowCopies().replace("copy_rate", "copyrate"))});
        QCOMPARE(run.status, 2);
        QVERIFY2(run.err.contains("bad.toml:5") && run.err.contains("copy_rate"), run.err);
    }

    void anOutputMayNotReplaceThePlatform() {
        const QString file = put("keep.toml", slowCopies());
        QCOMPARE(test::runProgram({"run", "wsl2-ls", "--platform", file, "--csv", file}).status, 2);
        QCOMPARE(QFile(file).size(), slowCopies().size());
    }
};

BOUNCESCOPE_SUITE(CalibrateCommandTest)

} // namespace bouncescope

#include "calibrate_command_test.moc"
