#include "ui/features/lessons/lesson_layout.h"

#include "ui/features/lessons/lesson_board.h"
#include "ui/features/lessons/lesson_panel.h"
#include "ui/features/lessons/spotlight.h"
#include "ui/kit/theme/theme.h"
#include "ui/panels/boot/boot_panel.h"
#include "ui/panels/charts/charts_panel.h"
#include "ui/panels/path/data_path_panel.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QEvent>

#include <algorithm>
#include <utility>

namespace bouncescope {
namespace {

constexpr int usualChartTextPixels = 12;

} // namespace

LessonLayout::LessonLayout(MainWindow& window, LessonPlayer& player, LessonPanel& panel)
    : window_(window), player_(player), panel_(panel), side_(new QDockWidget(tr("Lesson"), &window)),
      board_(new LessonBoard), spotlight_(new Spotlight(window)) {
    side_->setObjectName("lesson.side");
    side_->setFeatures(QDockWidget::NoDockWidgetFeatures);
    side_->setTitleBarWidget(new QWidget);
    side_->toggleViewAction()->setVisible(false);
    side_->setWidget(&panel);
    side_->hide();

    PanelDock* dock =
        window.panelLayout().add("board", tr("Board"), board_, {PanelLayout::Column::Middle, 200, false});
    dock->setPadding({28, 0, 28, 12});
    dock->setHeading({});
    dock->toggleViewAction()->setVisible(false);

    connect(&player, &LessonPlayer::sceneSet, this, &LessonLayout::showStepPanels);
    connect(&player, &LessonPlayer::changed, this, &LessonLayout::point);
    ChartsPanel& charts = window.panels().charts();
    connect(&charts, &ChartsPanel::titleChanged, &player,
            [&player, &charts] { player.noticeChart(charts.currentChart()); });
    connect(window.windowActions().action("resetLayout"), &QAction::triggered, this, [this] {
        if (usual_) {
            takeColumn();
            showStepPanels();
        }
    });
    window.installEventFilter(this);
}

void LessonLayout::begin() {
    if (!usual_) {
        usual_ = window_.panelLayout().holdForSaving();
        window_.panelLayout().showOnly({});
        // With a minimum of its own, the window does not grow while one step's panels replace another's.
        window_.setMinimumSize(640, 480);
        takeColumn();
        fitType();
    }
}

void LessonLayout::takeColumn() {
    // Beside the panels of the right column, so that it keeps the full height.
    window_.addDockWidget(Qt::RightDockWidgetArea, side_, Qt::Horizontal);
    side_->show();
}

void LessonLayout::end() {
    setPresenting(false);
    spotlight_->pointAt(nullptr);
    window_.panels().charts().setTextPixels(usualChartTextPixels);
    window_.removeDockWidget(side_);
    window_.panelLayout().restore(*std::exchange(usual_, nullptr));
    window_.setMinimumSize(0, 0);
}

void LessonLayout::setPresenting(bool presenting) {
    if (std::exchange(presenting_, presenting) == presenting) {
        return;
    }
    window_.setTopBarsVisible(!presenting);
    if (presenting) {
        stateBefore_ = window_.windowState() & ~Qt::WindowFullScreen;
    }
    window_.setWindowState(presenting ? stateBefore_ | Qt::WindowFullScreen : stateBefore_);
    fitType();
    if (player_.lesson() != nullptr) {
        showStepPanels();
        point();
    }
}

void LessonLayout::showAllPanels() {
    QStringList names{"boot", "path", "slots", "charts"};
    constexpr int widthForAllColumns = 1700;
    if (window_.width() >= widthForAllColumns) {
        names << "requests" << "inspector";
    }
    window_.panelLayout().showOnly(names);
}

void LessonLayout::swapFocus() {
    QWidget* target = spotlight_->target();
    if (target != nullptr && !target->isAncestorOf(window_.focusWidget())) {
        for (QWidget* widget : QWidgetList{target} + target->findChildren<QWidget*>()) {
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0) {
                widget->setFocus(Qt::TabFocusReason);
                return;
            }
        }
    }
    panel_.takeFocus();
}

bool LessonLayout::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize && usual_) {
        fitType();
    }
    return false;
}

void LessonLayout::showStepPanels() {
    const ResolvedStep& step = player_.step();
    window_.panels().charts().showChart(player_.scene().chart);
    QStringList names;
    std::ranges::transform(step.panels, std::back_inserter(names), toQt);
    if (!step.board.empty()) {
        names << "board";
    } else if (!names.contains("path") && !names.contains("slots")) {
        // The middle of the window must not be empty.
        names << "charts";
    }
    fitType();
    window_.panelLayout().showOnly(names);
}

void LessonLayout::fitType() {
    panel_.fitTo(window_.size(), presenting_);
    window_.panels().charts().setTextPixels(std::max(usualChartTextPixels, panel_.typePixels() * 3 / 4));
    if (player_.lesson() != nullptr) {
        board_->showMarkdown(player_.step().board, panel_.typePixels() * (presenting_ ? 6 : 7) / 5);
    }
}

void LessonLayout::point() {
    spotlight_->pointAt(pointedWidget());
}

QWidget* LessonLayout::pointedWidget() const {
    const ResolvedStep& step = player_.step();
    if (player_.isAsking() && !step.edit) {
        return step.then->phase != step.scene.phase
                   ? window_.panels().path().phaseButton(static_cast<PathStep>(step.then->phase))
                   : window_.panels().charts().headerWidget();
    }
    const std::string& name = player_.isAsking() ? step.edit->key : step.highlight;
    if (name.find('.') != std::string::npos) {
        return window_.panels().boot().revealControl(name);
    }
    return name == "verdict" ? window_.panels().boot().verdictCard() : window_.panelLayout().dock(toQt(name));
}

} // namespace bouncescope
