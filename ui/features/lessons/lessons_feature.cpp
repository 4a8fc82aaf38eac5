#include "ui/features/lessons/lessons_feature.h"

#include "core/output/lesson/lesson_file.h"
#include "core/run/scenario/scenario_file.h"
#include "ui/features/lessons/lesson_panel.h"
#include "ui/kit/theme/theme.h"
#include "ui/panels/charts/charts_panel.h"
#include "ui/window/main_window.h"

#include <QFile>
#include <QFileDialog>
#include <QMenuBar>
#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace bouncescope {
namespace {

constexpr std::array playbackModes{Playback::Mode::StepByStep, Playback::Mode::ToScale};

std::optional<std::string> followingLesson(const ResolvedLesson& lesson) {
    const std::vector<std::string> names = builtInLessonNames();
    const auto found = std::ranges::find(names, lesson.source.fileName);
    return names.end() - found > 1 ? std::optional{*std::next(found)} : std::nullopt;
}

} // namespace

LessonsFeature::LessonsFeature(MainWindow& window)
    : QObject(&window), window_(window), player_(window.session()), panel_(new LessonPanel(player_)),
      layout_(window, player_, *panel_), menu_(new QMenu(tr("&Lessons"), &window)) {
    WindowActions& actions = window.windowActions();
    window.menuBar()->insertMenu(actions.menu(WindowActions::Menu::Help)->menuAction(), menu_);
    menu_->setToolTipsVisible(true);
    addLessonActions();
    addStepActions();
    enableActions();

    auto* list = new QAction(tr("Lessons"), this);
    list->setObjectName("action.lessons");
    list->setToolTip(tr("Guided lessons, from what DMA is to the 41× mystery"));
    list->setShortcut({"Alt+L"});
    const QWidget* button = window.controlBar().addButton(list);
    connect(list, &QAction::triggered, this,
            [this, button] { menu_->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    window.files().addOpener(
        {tr("Lessons (*.toml)"), [this](const QString& path) { return openIfLesson(path); }});

    connect(panel_, &LessonPanel::finished, this, &LessonsFeature::finish);
    connect(panel_, &LessonPanel::leaveRequested, this, &LessonsFeature::leave);
    connect(panel_, &LessonPanel::presentingToggled, this,
            [this] { setPresenting(!layout_.isPresenting()); });
    connect(panel_, &LessonPanel::allPanelsRequested, &layout_, &LessonLayout::showAllPanels);
    connect(&window.session().experiment, &Experiment::takenBack, this, &LessonsFeature::restore);
    connect(&work_, &BackgroundWork::failed, this, [this](const QString& message) {
        presentWhenReady_ = false;
        window_.notices().showError(message);
    });
}

void LessonsFeature::open(const QString& nameOrPath) {
    window_.statusLine().remark(tr("Running the lesson's experiments…"));
    work_.start([this, name = nameOrPath.toStdString()](const Progress& progress) {
        auto lesson = std::make_shared<const ResolvedLesson>(resolveLesson(loadLesson(name), {}, progress));
        return [this, lesson] { start(lesson); };
    });
}

void LessonsFeature::start(std::shared_ptr<const ResolvedLesson> lesson) {
    if (!before_) {
        remember();
    }
    window_.notices().clearError();
    if (const auto falseClaims = lesson->falseClaims(); !falseClaims.empty()) {
        window_.notices().showError(toQt(falseClaims.front()));
    }
    panel_->setFarewell(followingLesson(*lesson) ? tr("Next lesson") : tr("Finish"));
    layout_.begin();
    player_.start(std::move(lesson));
    window_.statusLine().remark(tr("Page Down goes on, and Page Up goes back."));
    if (std::exchange(presentWhenReady_, false)) {
        layout_.setPresenting(true);
    }
    enableActions();
}

void LessonsFeature::leave() {
    work_.cancel();
    window_.session().experiment.takeBack();
}

void LessonsFeature::setPresenting(bool presenting) {
    if (player_.lesson() != nullptr) {
        layout_.setPresenting(presenting);
    } else if (presenting) {
        presentWhenReady_ = true;
        if (!work_.isBusy()) {
            open(toQt(builtInLessonNames().front()));
        }
    }
    enableActions();
}

QAction* LessonsFeature::addAction(const QString& name, const QString& text, const QKeySequence& shortcut,
                                   const std::function<void()>& act) {
    WindowActions& actions = window_.windowActions();
    QAction* action = actions.add(WindowActions::Menu::Help, name, text, shortcut, act);
    actions.menu(WindowActions::Menu::Help)->removeAction(action);
    menu_->addAction(action);
    return action;
}

void LessonsFeature::addLessonActions() {
    int number = 0;
    for (const std::string& name : builtInLessonNames()) {
        const Lesson lesson = loadLesson(name);
        addAction("lesson." + toQt(name), QString("&%1  %2").arg(++number).arg(toQt(lesson.title)), {},
                  [this, name] { open(toQt(name)); })
            ->setToolTip(toQt(lesson.summary));
    }
    addAction("openLesson", tr("&Open a lesson file…"), {}, [this] { chooseFile(); });
    menu_->addSeparator();
    addAction("present", tr("&Present"), {"F5"}, [this] {
        setPresenting(!layout_.isPresenting());
    })->setCheckable(true);
    addAction("stopPresenting", tr("&Stop presenting"), {"Esc"}, [this] { setPresenting(false); });
    menu_->addSeparator();
}

void LessonsFeature::addStepActions() {
    stepActions_ = {
        addAction("nextStep", tr("&Next step"), {Qt::Key_PageDown}, [this] { player_.next(); }),
        addAction("previousStep", tr("&Back a step"), {Qt::Key_PageUp}, [this] { player_.back(); }),
        addAction("lessonFocus", tr("&Go to the marked control, or back"), {"F2"},
                  [this] { layout_.swapFocus(); }),
        addAction("returnToStep", tr("&Return to the step"), {"F7"}, [this] { player_.returnToStep(); }),
        addAction("leaveLesson", tr("&Leave the lesson"), {"Ctrl+W"}, [this] { leave(); })};
    constexpr std::size_t choiceKeys = 5;
    QMenu* predict = menu_->addMenu(tr("Pre&dict"));
    for (std::size_t index = 0; index < choiceKeys; ++index) {
        QAction* choose = predict->addAction(tr("Choice &%1").arg(index + 1));
        choose->setShortcut(QString("Alt+%1").arg(index + 1));
        connect(choose, &QAction::triggered, this, [this, index] { player_.choose(index); });
        window_.addAction(choose);
        stepActions_.push_back(choose);
    }
}

void LessonsFeature::enableActions() {
    for (QAction* action : stepActions_) {
        action->setEnabled(player_.lesson() != nullptr);
    }
    const WindowActions& actions = window_.windowActions();
    actions.action("present")->setChecked(layout_.isPresenting());
    // These two share Esc.
    actions.action("stopPresenting")->setEnabled(layout_.isPresenting());
    actions.action("deselect")->setEnabled(!layout_.isPresenting());
}

void LessonsFeature::chooseFile() {
    const QString path = QFileDialog::getOpenFileName(&window_, tr("Open a lesson"), {},
                                                      tr("Lessons (*.toml);;All files (*)"));
    if (!path.isEmpty()) {
        open(path);
    }
}

bool LessonsFeature::openIfLesson(const QString& path) {
    static const QRegularExpression stepTable(R"(^[ \t]*\[\[[ \t]*step[ \t]*\]\])",
                                              QRegularExpression::MultilineOption);
    QFile file(path);
    if (!path.endsWith(".toml") || !file.open(QIODevice::ReadOnly) ||
        !QString::fromUtf8(file.read(static_cast<qint64>(largestLessonFile.count()))).contains(stepTable)) {
        return false;
    }
    // A mistake in the file is then reported as one in any other file is.
    loadLesson(path.toStdString());
    if (window_.session().experiment.source().empty()) {
        window_.files().open(toQt(builtInScenarioNames().front()));
    }
    open(path);
    return true;
}

void LessonsFeature::finish() {
    if (const auto following = followingLesson(*player_.lesson())) {
        open(toQt(*following));
    } else {
        leave();
    }
}

void LessonsFeature::remember() {
    Playback& playback = window_.session().playback;
    before_ = Before{playback.baseline(),  playback.playhead(),
                     playback.mode(),      {},
                     playback.isPlaying(), std::string(window_.panels().charts().currentChart())};
    for (std::size_t index = 0; index < playbackModes.size(); ++index) {
        playback.setMode(playbackModes.at(index));
        before_->speeds.at(index) = playback.speed();
    }
    // Comparing has a layout of its own, which must end before the usual one is kept.
    playback.setBaseline({});
    window_.session().experiment.setAside();
}

void LessonsFeature::restore() {
    const Before before = std::exchange(before_, std::nullopt).value();
    Playback& playback = window_.session().playback;
    player_.stop();
    playback.pause();
    playback.setBaseline({});
    layout_.end();
    window_.panels().charts().showChart(before.chart);
    for (std::size_t index = 0; index < playbackModes.size(); ++index) {
        playback.setMode(playbackModes.at(index));
        playback.setSpeed(before.speeds.at(index));
    }
    playback.setMode(before.mode);
    playback.setBaseline(before.baseline);
    playback.seek(before.playhead);
    if (before.wasPlaying) {
        playback.play();
    }
    enableActions();
}

} // namespace bouncescope
