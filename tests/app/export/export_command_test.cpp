#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QImage>
#include <QScopeGuard>
#include <QTemporaryDir>

namespace bouncescope {

class ExportCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] test::ProgramResult exportTo(const QString& name, const QString& arguments) const {
        return test::runProgram(QStringList{"export", "-o", folder_.filePath(name)} + arguments.split(' '));
    }
    [[nodiscard]] QByteArray contentOf(const QString& name) const {
        QFile file(folder_.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    QTemporaryDir folder_;

private slots:
    void theExtensionPicksTheFormat_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("start");
        QTest::newRow("a.svg") << "--chart slots --at 10ms" << "<svg ";
        QTest::newRow("b.svg") << "--chart window --at 10ms" << "<svg ";
        QTest::newRow("a.pdf") << "--chart path --request 3 --phase all" << "%PDF-";
        QTest::newRow("a.csv") << "--chart occupancy" << "series,time_ns,time_end_ns,slots\n";
        QTest::newRow("b.csv") << "--chart path" << "request,role,";
        QTest::newRow("a.json") << "--at 50ms" << "{\"displayTimeUnit\"";
        QTest::newRow("a.html") << "--theme dark" << "<!DOCTYPE html>";
    }
    void theExtensionPicksTheFormat() {
        QFETCH(QString, options);
        QFETCH(QString, start);
        const auto result = exportTo(QTest::currentDataTag(), "wsl2-ls " + options);
        QCOMPARE(result.err, "");
        QCOMPARE(result.status, 0);
        QVERIFY(contentOf(QTest::currentDataTag()).startsWith(start.toUtf8()));
    }

    void sizeAndScaleGiveThePixels() {
        QCOMPARE(exportTo("sized.png", "wsl2-ls --size 400x300 --scale 2").status, 0);
        QCOMPARE(QImage(folder_.filePath("sized.png")).size(), QSize(800, 600));
    }

    void aPictureGivesTheSameRunAsItsScenario() {
        QCOMPARE(exportTo("slow.png", "wsl2-ls --kernel 5.19-rc1").status, 0);
        QCOMPARE(exportTo("first.csv", "wsl2-ls --kernel 5.19-rc1").status, 0);
        QCOMPARE(exportTo("second.csv", folder_.filePath("slow.png")).status, 0);
        QCOMPARE(contentOf("first.csv"), contentOf("second.csv"));
        const auto requests =
            test::runProgram({"run", "wsl2-ls", "--json"}).json()["requests"].get<qsizetype>();
        QCOMPARE(contentOf("first.csv").count("\ndirect,"), requests);
    }

    void badInputExitsTwoAndWritesNothing_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("message");
        QTest::newRow("--chart latency") << "x.jpg" << ".png .svg";
        QTest::newRow("--chart pie") << "x.png" << "throughput";
        QTest::newRow("--size 800") << "x.png" << "WIDTHxHEIGHT";
        QTest::newRow("--size 99999999999x600") << "x.png" << "at most";
        QTest::newRow("--size 4000x600 --scale 3") << "x.png" << "at most";
        QTest::newRow("--scale nan") << "x.png" << "scale";
        QTest::newRow("--at soon") << "x.png" << "--at";
        QTest::newRow("--from 9s") << "x.png" << "--from";
        QTest::newRow("--y-min 0") << "x.png" << "logarithmic";
        QTest::newRow("--x-min 2ms --x-max 1ms") << "x.png" << "no range";
        QTest::newRow("--chart slots --y-max 1") << "x.png" << "no axes";
        QTest::newRow("--chart path --request 99999") << "x.png" << "no request";
        QTest::newRow("--chart path --phase lunch") << "x.png" << "copy-in";
        QTest::newRow("--chart window") << "x.csv" << "no table";
    }
    void badInputExitsTwoAndWritesNothing() {
        QFETCH(QString, name);
        QFETCH(QString, message);
        const auto result = exportTo(name, QString("wsl2-ls ") + QTest::currentDataTag());
        QCOMPARE(result.status, 2);
        QVERIFY2(result.err.contains(message.toUtf8()), result.err);
        QVERIFY(!QFile::exists(folder_.filePath(name)));
    }

    void withoutFfmpegItSaysWhatToInstall() {
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", folder_.path().toLocal8Bit());
        const auto result = exportTo("film.webm", "wsl2-ls");
        QCOMPARE(result.status, 1);
        QVERIFY(result.err.contains("install ffmpeg"));
    }
};

BOUNCESCOPE_SUITE(ExportCommandTest)

} // namespace bouncescope

#include "export_command_test.moc"
