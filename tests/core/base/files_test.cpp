#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/output_set.h"
#include "core/base/text.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>

namespace bouncescope {

class FilesTest : public QObject {
    Q_OBJECT
    static QStringList linesOf(const QByteArray& content) {
        InputFile file("test", {content.data(), static_cast<std::size_t>(content.size())}, 16_MiB);
        QStringList lines;
        while (const auto line = file.nextLine()) {
            lines << QString::fromStdString(std::string(*line));
        }
        return lines;
    }

    static QByteArray gzipped() {
        return QByteArray::fromHex("1f8b08000000000002034be44ae20200972a571804000000");
    }

private slots:
    void everyEncodingGivesTheSameLines_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("LF") << QByteArray("a\nb\n");
        QTest::newRow("CRLF with a mark") << QByteArray("\xef\xbb\xbf"
                                                        "a\r\nb");
        QTest::newRow("CR") << QByteArray("a\rb\r");
        QTest::newRow("UTF-16LE") << QByteArray::fromHex("fffe61000d000a006200");
        QTest::newRow("UTF-16BE without a mark") << QByteArray::fromHex("0061000a0062000a");
        QTest::newRow("gzip") << gzipped();
    }
    void everyEncodingGivesTheSameLines() {
        QFETCH(QByteArray, content);
        QCOMPARE(linesOf(content), (QStringList{"a", "b"}));
    }

    void aLineEndMaySpanTwoBlocks() { QCOMPARE(linesOf(QByteArray(65535, 'x') + "\r\ny").size(), 2); }

    void damageAndExcessAreRefused() {
        QVERIFY_THROWS_EXCEPTION(InputError, linesOf(gzipped().chopped(6)));
        QVERIFY_THROWS_EXCEPTION(InputError, linesOf(QByteArray(2 << 20, 'x')));
        QVERIFY_THROWS_EXCEPTION(InputError, InputFile("test", "12345", 4_B).readAll());
    }

    void anUncommittedWriteLeavesTheOldFile() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("kept.txt").toStdString();
        writeFile(path, "old");
        OutputFile(path).write(std::string(1U << 17U, 'x'));
        QCOMPARE(InputFile(path, 1_MiB).readAll(), "old");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
    }

    void aLinkIsFollowedEvenToNoFile() {
        const QTemporaryDir folder;
        const std::filesystem::path link = folder.filePath("link").toStdString();
        std::filesystem::create_symlink("target", link);
        writeFile(link, "new");
        QVERIFY(std::filesystem::is_symlink(link));
        QCOMPARE(InputFile(folder.filePath("target").toStdString(), 1_MiB).readAll(), "new");
        std::filesystem::create_symlink("loop", link.parent_path() / "loop");
        QVERIFY_THROWS_EXCEPTION(std::system_error, writeFile(link.parent_path() / "loop", "new"));
    }

    void aPrivateFileStaysPrivate() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("private").toStdString();
        const auto mode = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
        writeFile(path, "old");
        std::filesystem::permissions(path, mode);
        writeFile(path, "new");
        QVERIFY(std::filesystem::status(path).permissions() == mode);
    }

    void twoOutputsCannotBeOneFile() {
        const QTemporaryDir folder;
        OutputSet outputs;
        outputs.add(folder.filePath("a").toStdString());
        QVERIFY_THROWS_EXCEPTION(InputError, outputs.add(folder.filePath("./a").toStdString()));
    }

    void controlsAndBrokenCharactersAreReplaced() {
        QCOMPARE(printable("a\033b\xc2\x9b\té\n"), "a b \té\n");
        QCOMPARE(printable("caf\xe9"), "caf\ufffd");
        QCOMPARE(printable("\xf0\x9f\x98"), "\ufffd");
        QCOMPARE(withControlsEscaped("\xc2\x9b"), "\\u009b");
    }

    void aFullDiskIsReported() { QVERIFY_THROWS_EXCEPTION(std::runtime_error, writeFile("/dev/full", "x")); }

    void aFormulaStaysTextInCsv() {
        QCOMPARE(csvField("=1+\"a\""), "\"'=1+\"\"a\"\"\"");
        QCOMPARE(csvField("plain"), "plain");
    }
};

BOUNCESCOPE_SUITE(FilesTest)

} // namespace bouncescope

#include "files_test.moc"
