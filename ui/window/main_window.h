#pragma once

#include "ui/kit/widgets/notice_bar.h"
#include "ui/window/control_bar.h"
#include "ui/window/file_handler.h"
#include "ui/window/panel_wiring.h"
#include "ui/window/status_line.h"
#include "ui/window/window_actions.h"

#include <QMainWindow>

namespace bouncescope {

/// Assembles the window. It starts empty: open something in its files() or its session().
/// A feature adds its panel, actions, button or kind of file through these parts.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] FileHandler& files() { return files_; }
    [[nodiscard]] WindowActions& windowActions() { return actions_; }
    [[nodiscard]] PanelLayout& panelLayout() { return layout_; }
    [[nodiscard]] PanelWiring& panels() { return panels_; }
    [[nodiscard]] ControlBar& controlBar() { return *controls_; }
    [[nodiscard]] StatusLine& statusLine() { return *status_; }
    [[nodiscard]] NoticeBar& notices() { return *notices_; }

signals:
    void exportRequested();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addBars();
    void showTitle();

    Session session_;
    NoticeBar* notices_;
    FileHandler files_;
    PanelLayout layout_;
    WindowActions actions_;
    ControlBar* controls_;
    PanelWiring panels_;
    StatusLine* status_;
};

} // namespace bouncescope
