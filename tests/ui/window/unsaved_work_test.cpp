#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/ui/window/paused_window.h"
#include "ui/kit/widgets/notice_bar.h"
#include "ui/window/window_memory.h"

#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QTemporaryDir>

namespace bouncescope {

class UnsavedWorkTest : public QObject {
    Q_OBJECT

    static QStringList draftFiles() {
        const QDir folder(qEnvironmentVariable("XDG_DATA_HOME") + "/bouncescope/drafts");
        QStringList paths;
        for (const QString& name : folder.entryList({"*.toml"})) {
            paths << folder.filePath(name);
        }
        return paths;
    }

    static void editTwoScenarios(PausedWindow& window) {
        window.session().editor.apply({"machine.cpus", "3"});
        window.files().open("qemu-read");
        window.session().playback.pause();
        window.session().editor.apply({"machine.cpus", "5"});
    }

    static void choose(PausedWindow& window, const QString& text) {
        const auto buttons = window.notices().findChildren<QAbstractButton*>();
        const auto button = std::ranges::find_if(
            buttons, [&](const QAbstractButton* each) { return each->text() == text && each->isVisible(); });
        QVERIFY(button != buttons.end());
        (*button)->click();
    }

private slots:
    void eachExperimentSurvivesAKill() {
        {
            PausedWindow killed;
            WindowMemory memory(killed);
            editTwoScenarios(killed);
            QTRY_COMPARE(draftFiles().size(), 2);
        }
        for (const QString& draft : draftFiles()) {
            const Scenario scenario = loadScenario(draft.toStdString());
            QVERIFY(!scenario.loop || scenario.until);
        }
        PausedWindow window;
        WindowMemory memory(window);
        QVERIFY(window.notices().text().endsWith("It is the latest of 2."));
        choose(window, "Restore");
        const QString first = window.session().experiment.title();
        choose(window, "Restore");
        QVERIFY(window.session().experiment.title() != first);
        QCOMPARE(window.session().experiment.unsavedWork().size(), 2U);
        QCOMPARE(window.notices().text(), "");
        QCOMPARE(draftFiles().size(), 2);
    }

    void closingAsksAboutEachAndWhatItSavesRuns() {
        const QTemporaryDir folder;
        PausedWindow window;
        editTwoScenarios(window);
        QStringList questions;
        QTimer answering;
        connect(&answering, &QTimer::timeout, this, [&] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                questions << box->text();
                box->button(questions.size() == 1 ? QMessageBox::Discard : QMessageBox::Save)->click();
            } else if (auto* picker = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                picker->findChild<QLineEdit*>()->setText(folder.filePath("first.toml"));
                static_cast<QDialog*>(picker)->accept();
            }
        });
        answering.start(10);
        QVERIFY(window.files().confirmClose());
        QCOMPARE(questions.size(), 2);
        QVERIFY(questions.front().contains("QEMU") && questions.back().contains("WSL2"));
        const Run run = simulate(loadScenario(folder.filePath("first.toml").toStdString()));
        QCOMPARE(run.epochs->back().settings.machine.cpus, 3U);
        QVERIFY(run.end > run.epochs->back().start);
    }

    void aLongHistoryDropsNoUnsavedWork() {
        Experiment experiment;
        Scenario scenario;
        for (int step = 0; step < 600; ++step) {
            if (step < 2) {
                experiment.open(scenario);
            }
            ++scenario.seed;
            experiment.edit(scenario, "a new seed");
        }
        QCOMPARE(experiment.unsavedWork().size(), 2U);
    }

    void anOpenedScenarioMayBeSavedOverItself() {
        const QTemporaryDir folder;
        PausedWindow window;
        const QString path = folder.filePath("mine.txt");
        QVERIFY(window.files().saveTo(path) && window.files().open(path) && window.files().open("qemu-read"));
        QVERIFY(window.files().saveTo(path));
        QVERIFY(loadScenario(path.toStdString()).title.starts_with("QEMU"));
    }
};

BOUNCESCOPE_SUITE(UnsavedWorkTest)

} // namespace bouncescope

#include "unsaved_work_test.moc"
