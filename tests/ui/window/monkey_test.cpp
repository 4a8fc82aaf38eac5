#include "core/run/scenario/scenario_file.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/ui/window/paused_window.h"
#include "ui/features/features.h"
#include "ui/kit/theme/style.h"
#include "ui/panels/charts/charts_panel.h"
#include "ui/panels/path/data_path_panel.h"
#include "ui/panels/pool/slots_panel.h"

#include <QAction>
#include <QRandomGenerator>
#include <QSignalSpy>

namespace bouncescope {
namespace {

/// Uses a window at random, without waiting for its workers.
class Monkey {
public:
    Monkey(PausedWindow& window, std::uint32_t seed) : window_(window), random_(seed) {}

    void act() {
        const int choice = below(100);
        if (choice < 20) {
            window_.click(pick(toggles_));
        } else if (choice < 28) {
            QTest::keyClick(window_.findChild<QComboBox*>(pick(lists_)),
                            below(2) == 0 ? Qt::Key_Up : Qt::Key_Down);
        } else if (choice < 60) {
            window_.windowActions().action(pick(moves_))->trigger();
        } else if (choice < 76) {
            window_.session().playback.seek(std::chrono::microseconds{below(20'000)});
        } else if (choice < 88) {
            dragInAPicture();
        } else if (choice < 92) {
            window_.session().playback.setMode(static_cast<Playback::Mode>(below(2)));
        } else if (choice < 95) {
            window_.resize(900 + below(700), 600 + below(400));
        } else if (choice < 99) {
            window_.files().open(toQt(pick(builtInScenarioNames())));
        } else {
            window_.windowActions().action("matrix")->trigger();
            QTimer::singleShot(0, &window_, [&window = window_] { window.click("sweep.cancel"); });
        }
    }

private:
    int below(int bound) { return random_.bounded(std::max(bound, 1)); }

    template <typename List>
    typename List::value_type pick(const List& list) {
        return list[below(static_cast<int>(list.size()))];
    }

    void dragInAPicture() {
        const std::vector<QWidget*> pictures{window_.findChild<DataPathPanel*>(),
                                             window_.findChild<SlotsPanel*>(),
                                             window_.findChild<ChartsPanel*>()};
        QWidget* panel = pick(pictures);
        const QPoint from{below(panel->width()), below(panel->height())};
        QWidget* target = panel->childAt(from) != nullptr ? panel->childAt(from) : panel;
        const QPoint start = target->mapFrom(panel, from);
        const QPoint end = start + QPoint(below(2) * below(80), 0);
        QTest::mousePress(target, Qt::LeftButton, {}, start);
        QTest::mouseMove(target, end);
        QTest::mouseRelease(target, Qt::LeftButton, {}, end);
    }

    PausedWindow& window_;
    QRandomGenerator random_;
    QStringList toggles_{"init.force",
                         "init.any",
                         "init.addressing_limit",
                         "init.late",
                         "machine.swiotlb=force",
                         "machine.swiotlb=default",
                         "machine.swiotlb=noforce",
                         "button.compare"};
    QStringList lists_{"machine.kernel", "machine.platform", "machine.pool", "machine.cpus"};
    QStringList moves_{"play",
                       "undo",
                       "redo",
                       "nextPhase",
                       "previousPhase",
                       "nextRequest",
                       "previousRequest",
                       "nextFailure",
                       "slowest",
                       "previousChange",
                       "deselect",
                       "resetLayout",
                       "loop"};
};

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(Theme::dark()); }

    void randomUseLeavesTheWindowTrueToItsExperiment_data() {
        QTest::addColumn<std::uint32_t>("seed");
        for (std::uint32_t seed = 1; seed <= 20; ++seed) {
            QTest::addRow("seed %u", seed) << seed;
        }
    }
    void randomUseLeavesTheWindowTrueToItsExperiment() {
        QFETCH(std::uint32_t, seed);
        PausedWindow window;
        installFeatures(window);
        Session& session = window.session();
        const QSignalSpy engineFailures(&session.playback, &Playback::failed);
        Monkey monkey(window, seed);
        for (int step = 1; step <= 160; ++step) {
            monkey.act();
            QApplication::processEvents();
            if (step % 50 == 0) {
                session.playback.pause();
                window.settle();
                const Frame& frame = window.goTo(5);
                Recorder fresh(*session.experiment.scenario());
                while (!fresh.advanceTo(frame.time())) {
                }
                QVERIFY(fresh.snapshot().totals == frame.instant.totals);
            }
        }
        QCOMPARE(engineFailures.count(), 0);
        // The window goes while a seek and a sweep are under way.
        session.playback.seek(std::chrono::hours{1});
        window.windowActions().action("matrix")->trigger();
        QVERIFY(window.close());
    }
};

BOUNCESCOPE_SUITE(MonkeyTest)

} // namespace bouncescope

#include "monkey_test.moc"
