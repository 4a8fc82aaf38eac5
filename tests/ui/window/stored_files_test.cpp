#include "core/output/lesson/lesson_file.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "tests/support/suite.h"
#include "tests/ui/window/paused_window.h"
#include "ui/features/features.h"
#include "ui/features/lessons/lessons_feature.h"
#include "ui/features/lessons/spotlight.h"
#include "ui/kit/theme/style.h"
#include "ui/window/window_memory.h"

#include <QAction>
#include <QDir>

namespace bouncescope {

/// What a user stored with release 1.0.0 opens whole. The golden group "stored" does the same for the
/// commands.
class StoredFilesTest : public QObject {
    Q_OBJECT
    std::unique_ptr<PausedWindow> window_;
    LessonsFeature* lessons_ = nullptr;

    static QString stored(const std::string& name) {
        return toQt(test::fixturePath("release-1.0.0/" + name).string());
    }

    static bool install(const std::string& name, const QString& path) {
        return QDir().mkpath(QFileInfo(path).path()) && QFile::copy(stored(name), path);
    }

    /// Not read from a file, so that a reader that drops a key cannot agree with itself.
    static Scenario storedExperiment() {
        using namespace std::chrono_literals;
        Scenario scenario;
        scenario.workloads.resize(2);
        for (const char* setting :
             {"title=Every table: <b>&\"日本語", "seed=7", "machine.kernel=6.1", "machine.platform=wsl2",
              "machine.cpus=8", "machine.memory=16G", "machine.cmdline=nr_cpus=8 swiotlb=4096,force",
              "init.force=true", "run.loop=true", "mount.options=msize=262144,mmap,trans=virtio",
              "mount.dma_bits=32", "host.aperture_cache=4", "costs.kick=3us", "workload.1.kind=ls",
              "workload.1.entries=15", "workload.2.kind=block", "workload.2.size=1M",
              "workload.2.min_align_mask=0x1ff"}) {
            applySetting(scenario, parseAssignment(setting));
        }
        scenario.changes = {{100ms, {{"workload.2.depth", "4"}, {"machine.kernel", "6.12"}}},
                            {300ms, {{"machine.kernel", "5.19-rc1"}, {"init.force", "false"}}},
                            {400ms, {{"init.verbose", "true"}}}};
        return scenario;
    }

    void verifyExperiment() {
        const Scenario& opened = *window_->session().experiment.scenario();
        QCOMPARE(toQt(toToml(opened)), toQt(toToml(storedExperiment())));
        QVERIFY(opened == storedExperiment());
    }

private slots:
    void init() {
        window_ = std::make_unique<PausedWindow>();
        lessons_ = &installFeatures(*window_).lessons;
    }
    void cleanup() { window_.reset(); }

    void aScenarioOrFigureHoldsItsExperiment_data() {
        QTest::addColumn<QString>("path");
        for (const char* name : {"scenario.toml", "figure.png", "figure.svg"}) {
            QTest::newRow(name) << stored(name);
        }
    }
    void aScenarioOrFigureHoldsItsExperiment() {
        QFETCH(QString, path);
        QVERIFY2(window_->files().open(path), qPrintable(window_->notices().text()));
        verifyExperiment();
        QVERIFY(window_->session().experiment.plannedEnd() == std::chrono::milliseconds{400});
    }

    void aDraftIsOfferedAndRestored() {
        QVERIFY(install("draft.toml", qEnvironmentVariable("XDG_DATA_HOME") +
                                          "/bouncescope/drafts/0123456789abcdef0123456789abcdef.toml"));
        const WindowMemory memory(*window_);
        for (auto* button : window_->notices().findChildren<QAbstractButton*>()) {
            if (button->text() == "Restore") {
                button->click();
            }
        }
        verifyExperiment();
        QVERIFY(window_->session().experiment.isModified());
    }

    void theWindowsSettingsAreKept() {
        applyTheme(Theme::dark());
        QVERIFY(QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/bouncescope/drafts").removeRecursively());
        QVERIFY(install("window.json", WindowMemory::preferencesPath()));
        const WindowMemory memory(*window_);
        QCOMPARE(window_->notices().text(), "");
        QVERIFY(!Theme::of(QApplication::palette()).isDark);
        QVERIFY(window_->windowActions().action("lightTheme")->isChecked());
        QVERIFY(window_->windowActions().action("reducedMotion")->isChecked());
        for (const char* name : {"boot", "path", "slots", "charts", "requests"}) {
            QVERIFY2(window_->panelLayout().dock(name)->isVisible(), name);
        }
        QVERIFY(!window_->panelLayout().dock("inspector")->isVisible());
        QVERIFY(QFile::remove(WindowMemory::preferencesPath()));
    }

    void aCaptureOpensAsATrace_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<int>("requests");
        QTest::addColumn<bool>("hasSlots");
        QTest::newRow("probes") << stored("capture-probes.txt.gz") << 13 << true;
        QTest::newRow("stock") << stored("capture-stock.txt.gz") << 12 << false;
    }
    void aCaptureOpensAsATrace() {
        QFETCH(QString, path);
        QFETCH(int, requests);
        QFETCH(bool, hasSlots);
        QVERIFY(window_->files().open(path));
        QTRY_VERIFY_WITH_TIMEOUT(window_->session().experiment.source().ready, 60'000);
        const Run& run = *window_->session().experiment.source().ready;
        QCOMPARE(static_cast<int>(run.requests.held().size()), requests);
        QCOMPARE(run.coverage.slotsAndCopies, hasSlots);
    }

    void aLessonPointsAtWhatItNames() {
        QVERIFY(window_->files().open(stored("lesson.toml")));
        LessonPlayer& player = lessons_->player();
        QTRY_VERIFY_WITH_TIMEOUT(player.lesson() != nullptr, 120'000);
        QVERIFY(player.lesson()->falseClaims().empty());
        QCOMPARE(player.lesson()->steps.size(), 19U);
        for (std::size_t index = 0; index < player.lesson()->steps.size(); ++index) {
            player.goTo(index);
            window_->settle();
            const QString name = toQt(player.step().highlight);
            const QWidget* target = window_->findChild<Spotlight*>()->target();
            QVERIFY2(target != nullptr && target->isVisible(), qPrintable(name));
            if (player.isAsking() && !player.step().edit) {
                QCOMPARE(target->property("text"), "Copy out");
            } else {
                const QWidget* named = window_->findChild<QWidget*>(name);
                QVERIFY2(target == named || target->isAncestorOf(named), qPrintable(name));
            }
        }
    }
};

BOUNCESCOPE_SUITE(StoredFilesTest)

} // namespace bouncescope

#include "stored_files_test.moc"
