#include "core/base/input_file.h"
#include "tests/support/suite.h"
#include "ui/features/handout/handout_dialog.h"

#include <QCheckBox>
#include <QDir>
#include <QLabel>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTemporaryDir>

#include <sys/stat.h>

namespace bouncescope {

class HandoutDialogTest : public QObject {
    Q_OBJECT

private slots:
    void itWritesAWorksheetAndItsAnswers() {
        const QTemporaryDir folder;
        HandoutDialog dialog(test::programPath(), nullptr);
        QSignalSpy exported(&dialog, &HandoutDialog::exported);
        dialog.findChild<QCheckBox*>()->setChecked(true);
        dialog.findChild<QSpinBox*>()->setValue(7);
        dialog.saveTo(folder.filePath("week 1.html"));
        QVERIFY(exported.wait(120'000) && exported.front().front().toBool());
        const std::string answers =
            InputFile(folder.filePath("week 1-answers.html").toStdString(), 64_MiB).readAll();
        QVERIFY(answers.find("Answer sheet, seed 7") != std::string::npos);
    }

    void cancelStopsAnExportThatWaits() {
        const QTemporaryDir folder;
        QCOMPARE(::mkfifo(qPrintable(folder.filePath("pipe")), S_IRWXU), 0);
        HandoutDialog dialog(test::programPath(), nullptr);
        QSignalSpy exported(&dialog, &HandoutDialog::exported);
        dialog.chooseLesson(folder.filePath("pipe"));
        dialog.saveTo(folder.filePath("a.pdf"));
        dialog.reject();
        QVERIFY(exported.wait(120'000) && !exported.front().front().toBool());
        QVERIFY(dialog.findChild<QLabel*>("handout.status")->text().startsWith("Cancelled"));
        QVERIFY(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).isEmpty());
    }

    void itSaysWhyAnExportFailed() {
        const QTemporaryDir folder;
        HandoutDialog dialog(test::programPath(), nullptr);
        QSignalSpy exported(&dialog, &HandoutDialog::exported);
        dialog.chooseLesson(folder.filePath("missing.toml"));
        dialog.saveTo(folder.filePath("a.pdf"));
        QVERIFY(exported.wait(120'000) && !exported.front().front().toBool());
        QVERIFY(dialog.findChild<QLabel*>("handout.status")->text().contains("missing.toml"));
        QVERIFY(QDir(folder.path()).isEmpty());
    }
};

BOUNCESCOPE_SUITE(HandoutDialogTest)

} // namespace bouncescope

#include "handout_dialog_test.moc"
