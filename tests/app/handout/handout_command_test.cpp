#include "core/base/input_file.h"
#include "core/base/output_file.h"
#include "core/output/lesson/lesson_file.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QSet>
#include <QTemporaryDir>

namespace bouncescope {
namespace {

QByteArray quizLesson() {
    return QByteArray::fromStdString(InputFile(test::fixturePath("handouts/quiz.toml"), 1_MiB).readAll());
}

/// A page as it is, or a PDF's words.
QString handoutWords(const QString& file) {
    if (!file.endsWith(".pdf")) {
        return QString::fromStdString(InputFile(file.toStdString(), 64_MiB).readAll());
    }
    QProcess reader;
    reader.start("pdftotext", {file, "-"});
    reader.waitForFinished(-1);
    return QString::fromUtf8(reader.readAllStandardOutput()).simplified();
}

int numberAfter(const QString& lead, const QString& words) {
    return QRegularExpression(lead + " (\\d+)").match(words).captured(1).toInt();
}

} // namespace

class HandoutCommandTest : public QObject {
    Q_OBJECT

private slots:
    void everyLessonExportsWithItsStepsAndFigures_data() {
        QTest::addColumn<QString>("lesson");
        for (const std::string& name : builtInLessonNames()) {
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
    }

    void everyLessonExportsWithItsStepsAndFigures() {
        QFETCH(QString, lesson);
        const QTemporaryDir folder;
        const auto result = test::runProgram({"lesson", lesson, "-o", folder.filePath("a.html"), "--json"});
        QVERIFY2(result.status == 0, result.err.constData());
        const QString page = handoutWords(folder.filePath("a.html"));
        QCOMPARE(page.count(QRegularExpression("<h2>\\d")), std::ssize(result.json()["steps"]));
        QVERIFY(page.count("<svg ") >= 3 && !page.contains("{{"));
        QVERIFY(!page.contains(QRegularExpression("(src|href)=\"(?!data:|#)")));
    }

    void aWorksheetsAnswersAreApartAndFollowTheSeed_data() {
        QTest::addColumn<QString>("extension");
        QTest::newRow("pdf") << ".pdf";
        QTest::newRow("html") << ".html";
    }

    void aWorksheetsAnswersAreApartAndFollowTheSeed() {
        QFETCH(QString, extension);
        const QTemporaryDir folder;
        const QString file = folder.filePath("sheet" + extension);
        QSet<int> sizes;
        for (const char* seed : {"1", "2", "3", "4", "5"}) {
            QCOMPARE(
                test::runProgram({"lesson", "-", "-o", file, "--worksheet", "--seed", seed}, quizLesson())
                    .status,
                0);
            const QString sheet = handoutWords(file);
            const QString answers = handoutWords(folder.filePath("sheet-answers" + extension));
            QVERIFY(sheet.contains("How many slots?") && !sheet.contains("It holds"));
            QCOMPARE(numberAfter("It holds", answers) * 2, numberAfter("A read of", sheet));
            QCOMPARE(numberAfter("Answer sheet, seed", answers), QString(seed).toInt());
            sizes << numberAfter("A read of", sheet);
        }
        QVERIFY(sizes.size() > 1);
    }

    void aTeachersTextStaysText() {
        const QTemporaryDir folder;
        for (const char* name : {"a.html", "a.pdf"}) {
            QCOMPARE(test::runProgram({"lesson", "-", "-o", folder.filePath(name)}, quizLesson()).status, 0);
        }
        const QString page = handoutWords(folder.filePath("a.html"));
        QVERIFY(!page.contains("<script") && !page.contains("<img") && !page.contains("example.invalid"));
        const QString printed = handoutWords(folder.filePath("a.pdf"));
        QVERIFY(printed.contains("<script>alert(1)</script> & co") && printed.contains("1. <b>Count</b>"));
    }

    void aTextLongerThanAPageLosesNoLine() {
        QByteArray lines;
        for (int line = 0; line < 150; ++line) {
            lines += "- line" + QByteArray::number(line) + "end\\n";
        }
        const QTemporaryDir folder;
        const QByteArray lesson = quizLesson() + "board = \"" + lines + "\"\n";
        QCOMPARE(test::runProgram({"lesson", "-", "-o", folder.filePath("a.pdf")}, lesson).status, 0);
        const QString printed = handoutWords(folder.filePath("a.pdf"));
        for (int line = 0; line < 150; ++line) {
            QVERIFY2(printed.contains(QString("line%1end").arg(line)), qPrintable(QString::number(line)));
        }
    }

    void aWorksheetStaysIfItsAnswersCannotBeWritten() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("sheet.html");
        writeFile(file.toStdString(), "last year's");
        QVERIFY(QDir(folder.path()).mkdir("sheet-answers.html"));
        QCOMPARE(test::runProgram({"lesson", "-", "-o", file, "--worksheet"}, quizLesson()).status, 1);
        QCOMPARE(handoutWords(file), "last year's");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"sheet.html"});
    }

    void mistakesAreRefused_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("message");
        QTest::newRow("format") << "lesson 1 -o a.docx" << ".pdf";
        QTest::newRow("no file") << "lesson 1 --worksheet" << "--output";
        QTest::newRow("no lesson") << "lesson -o a.pdf" << "name a lesson";
    }

    void mistakesAreRefused() {
        QFETCH(QString, line);
        QFETCH(QString, message);
        const auto result = test::runProgram(line.split(' '));
        QCOMPARE(result.status, 2);
        QVERIFY2(result.err.contains(message.toUtf8()), result.err.constData());
    }
};

BOUNCESCOPE_SUITE(HandoutCommandTest)

} // namespace bouncescope

#include "handout_command_test.moc"
