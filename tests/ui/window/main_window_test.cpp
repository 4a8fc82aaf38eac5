#include "core/base/output_file.h"
#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/window/paused_window.h"
#include "ui/kit/theme/style.h"
#include "ui/panels/requests/requests_panel.h"
#include "ui/window/render_window.h"
#include "ui/window/window_memory.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPointer>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QUrl>

namespace bouncescope {

class MainWindowTest : public QObject {
    Q_OBJECT

private slots:
    void theSessionOutlivesTheWidgets() {
        auto window = std::make_unique<PausedWindow>();
        const QPointer<Experiment> experiment = &window->session().experiment;
        bool outlived = false;
        connect(&window->controlBar(), &QObject::destroyed, this, [&] { outlived = !experiment.isNull(); });
        window.reset();
        QVERIFY(outlived);
    }

    void initTestCase() { applyTheme(Theme::dark()); }

    void togglesShowAtOnceAndSaveToTheSameTotals() {
        PausedWindow window;
        QCOMPARE(window.verdict(), "Bouncing");
        window.pickNext("machine.kernel");
        QCOMPARE(window.verdict(), "Direct");
        const Nanoseconds slow = window.goTo(900).statistics.median;
        window.click("init.force");
        QCOMPARE(window.verdict(), "Bouncing");
        QVERIFY(window.goTo(1700).statistics.median * 20 < slow);
        window.click("init.force.reset");
        QCOMPARE(window.verdict(), "Direct");
        const Totals shown = window.goTo(2345).instant.totals;

        const QTemporaryDir folder;
        const QString file = folder.filePath("saved.toml");
        QVERIFY(window.files().saveTo(file));
        QVERIFY(!window.isWindowModified());
        QVERIFY(simulate(loadScenario(file.toStdString())).totals == shown);
        const auto json = test::runProgram({"run", file, "--json"}).json();
        QCOMPARE(json["requests"].get<std::uint64_t>(), shown.requests);
        QCOMPARE(json["elapsed_ns"].get<std::int64_t>(), 2'345'000'000);
    }

    void theCommandLineAndTheControlsKeepInStep() {
        PausedWindow window;
        auto* line = window.findChild<QPlainTextEdit*>("machine.cmdline");
        window.click("machine.swiotlb=noforce");
        QVERIFY(line->toPlainText().contains("swiotlb=noforce"));
        line->selectAll();
        QTest::keyClicks(line, "swiotlb=65536,force");
        QTest::keyClick(line, Qt::Key_Return);
        QVERIFY(window.findChild<QAbstractButton*>("machine.swiotlb=force")->isChecked());
        QCOMPARE(window.findChild<QComboBox*>("machine.pool")->currentText(), "128 MiB");
    }

    void aBadValueShowsItsMessage() {
        PausedWindow window;
        window.type("machine.memory", "lots");
        QVERIFY(window.notices().text().contains("lots"));
        QCOMPARE(window.findChild<QComboBox*>("machine.memory")->currentText(), "16 GiB");
        QVERIFY(!window.isWindowModified());
    }

    void aBrokenFileGivesTheCommandLinesMessage() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("broken.toml");
        writeFile(file.toStdString(), "format = 1\n[machine]\nkernal = \"6.1\"\n");
        PausedWindow window;
        const Scenario before = *window.session().experiment.scenario();
        QVERIFY(!window.files().open(file));
        QVERIFY(window.notices().text().contains("broken.toml:3"));
        QVERIFY(test::runProgram({"run", file}).err.contains(window.notices().text().toUtf8()));
        QVERIFY(*window.session().experiment.scenario() == before);
    }

    void formsFollowTheWorkloads() {
        PausedWindow window;
        for (int kind = 1; kind < 6; ++kind) {
            window.pickNext("workload.kind");
        }
        QVERIFY(window.findChild<QComboBox*>("workload.entries") == nullptr);
        QVERIFY(window.findChild<QComboBox*>("workload.ring") != nullptr);
        window.click("workload.add");
        window.type("workload.2.entries", "7");
        window.click("workload.1.remove");
        QCOMPARE(window.findChild<QComboBox*>("workload.entries")->currentText(), "7");
    }

    void everyPanelNamesTheDevice() {
        PausedWindow window("encrypted-guest");
        window.goTo(0);
        window.type("workload.1.device", "<b>system</b>");
        const Frame& frame = window.goTo(5);
        const auto lines = window.findChild<QWidget*>("verdict.devices")->findChildren<QLabel*>();
        QCOMPARE(lines.size(), 3);
        QCOMPARE(lines.front()->accessibleName(), "<b>system</b> bounces: memory is encrypted.");
        QVERIFY(lines.front()->text().contains("&lt;b&gt;system"));

        const RequestRows& rows = window.panels().requests().rows();
        QTest::keyClicks(window.findChild<QLineEdit*>("requests.filter"), "system");
        QTRY_VERIFY(!rows.isIndexing());
        QCOMPARE(rows.count(),
                 frame.instant.totals.messages[static_cast<std::size_t>(MessageKind::BlockRead)]);
        QCOMPARE(rows.deviceAt(0), "<b>system</b>");

        auto* table = window.findChild<RequestTable*>();
        QTest::keyClick(table, Qt::Key_Home);
        window.settle();
        QCOMPARE(window.findChild<QLabel*>("inspector.device")->accessibleName(),
                 "For <b>system</b>, through the pool: memory is encrypted.");
    }

    void theTableFiltersSortsAndSelects() {
        PausedWindow window;
        const RequestRows& rows = window.panels().requests().rows();
        auto* table = window.findChild<RequestTable*>();
        const Totals totals = window.settle().instant.totals;
        QTest::keyClicks(window.findChild<QLineEdit*>("requests.filter"), "twalk > 1 us");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->headerRect(RequestColumn::Latency).center());
        QTRY_VERIFY(!rows.isIndexing());
        QCOMPARE(rows.count(), totals.messages[static_cast<std::size_t>(MessageKind::Twalk)]);
        for (std::size_t row = 1; row < rows.count(); ++row) {
            QVERIFY(rows.at(row - 1).latency >= rows.at(row).latency);
        }
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->rowRect(2).center());
        QCOMPARE(window.settle().selected->record.id, rows.at(2).id);
        QCOMPARE(window.settle().sample->detail.record.id, rows.at(2).id);
    }

    void theInspectorNamesAFailuresCause() {
        PausedWindow window("oversized-mapping");
        window.goTo(0);
        window.windowActions().action("nextFailure")->trigger();
        const QString cause = toQt(explain(window.settle().selected->failure.value()));
        QVERIFY(window.findChild<QLabel*>("inspector.conclusion")->accessibleName().contains(cause));
    }

    void aTraceCannotBeEditedAndSaysWhatItLacks() {
        Run trace = simulate(loadScenario("wsl2-ls"));
        trace.scenario.reset();
        trace.epochs.reset();
        trace.basis = Basis::Measured;
        trace.coverage.phases = false;
        PausedWindow window;
        window.session().experiment.open(std::make_shared<const Run>(trace));
        QVERIFY(window.goTo(200).instant.totals.requests > 0);
        QCOMPARE(window.verdict(), "Measured");
        QVERIFY(window.panels().boot().verdict().sentence.find("phase") != std::string::npos);
        QVERIFY(!window.windowActions().action("save")->isEnabled());
        QVERIFY(!window.session().editor.apply({"init.force", "true"}));
    }

    void everyControlHasANameAndATooltip() {
        PausedWindow window;
        window.click("boot.more");
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            if (widget->isVisible() &&
                (widget->inherits("QAbstractButton") || widget->inherits("QComboBox"))) {
                const QString tip = widget->toolTip() + widget->parentWidget()->toolTip();
                QVERIFY2(!widget->accessibleName().isEmpty() && !tip.isEmpty(),
                         qPrintable(widget->objectName() + widget->property("text").toString()));
            }
        }
    }

    void unsavedWorkSurvivesAndClosingAsks() {
        {
            PausedWindow killed;
            WindowMemory memory(killed);
            killed.pickNext("machine.kernel");
            killed.files().open("qemu-read");
            const QDir drafts(qEnvironmentVariable("XDG_DATA_HOME") + "/bouncescope/drafts");
            QTRY_COMPARE(drafts.entryList({"*.toml"}).size(), 1);
        }
        PausedWindow window;
        WindowMemory memory(window);
        for (auto* button : window.notices().findChildren<QAbstractButton*>()) {
            if (button->text() == "Restore") {
                button->click();
            }
        }
        QCOMPARE(window.session().experiment.scenario()->changes.size(), 1U);
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Discard}) {
            window.files().open("qemu-read");
            QTimer::singleShot(0, &window,
                               [&] { window.findChild<QMessageBox*>()->button(answer)->click(); });
            QCOMPARE(window.close(), answer == QMessageBox::Discard);
            QCOMPARE(window.session().experiment.scenario()->changes.size(), 1U);
        }
    }

    void theLayoutIsRememberedUnlessDamaged() {
        const auto slotsAreShownAtStart = [](const QString& notice) {
            PausedWindow window;
            WindowMemory memory(window);
            const bool shown = !window.panelLayout().dock("slots")->isHidden();
            window.panelLayout().dock("slots")->close();
            window.close();
            return shown && window.notices().text().contains(notice);
        };
        QVERIFY(slotsAreShownAtStart(""));
        QVERIFY(!slotsAreShownAtStart(""));
        writeFile(WindowMemory::preferencesPath().toStdString(), "{\"theme\": ");
        QVERIFY(slotsAreShownAtStart("damaged"));
    }

    void aPictureHasItsOwnSizeAndTheme() {
        const auto window = renderWindow(loadScenario("wsl2-ls"), std::chrono::milliseconds{300}, {1280, 720},
                                         Theme::light());
        const QImage picture = window->grab().toImage();
        QCOMPARE(picture.size(), QSize(1280, 720));
        QCOMPARE(picture.pixelColor(2, 300), Theme::light().window);
        QVERIFY(Theme::of(QApplication::palette()).isDark);
    }

    void aDroppedPictureOpensAndIsNeverSavedOver() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("chart.svg");
        QCOMPARE(
            test::runProgram({"export", "qemu-read", "--cpus", "3", "--chart", "latency", "-o", file}).status,
            0);
        PausedWindow window;
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(file)});
        QDragEnterEvent enter({2, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({2, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &drop);
        QCOMPARE(window.session().experiment.scenario()->machine.cpus, 3U);
        QVERIFY(window.session().experiment.path().isEmpty());
    }

    void theCommandRefusesPlainly() {
        const test::ProgramResult noDisplay = test::runProgram({});
        QCOMPARE(noDisplay.status, 1);
        QVERIFY(noDisplay.err.contains("no display"));
        const test::ProgramResult typo = test::runProgram({"rnu"});
        QCOMPARE(typo.status, 2);
        QVERIFY(typo.err.contains("\"run\""));
        QCOMPARE(test::runProgram({"wsl2-ls", "--kernel", "four"}).status, 2);
    }
};

BOUNCESCOPE_SUITE(MainWindowTest)

} // namespace bouncescope

#include "main_window_test.moc"
