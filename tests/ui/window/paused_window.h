#pragma once

#include "ui/panels/boot/boot_panel.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QTest>

namespace bouncescope {

/// A shown window, paused on a scenario.
struct PausedWindow : MainWindow {
    explicit PausedWindow(const QString& name = "wsl2-ls") {
        files().open(name);
        session().playback.pause();
        show();
        goTo(100);
    }

    const Frame& settle() {
        session().playback.waitUntilSettled();
        QApplication::processEvents();
        return *session().playback.frame();
    }

    const Frame& goTo(int milliseconds) {
        session().playback.seek(std::chrono::milliseconds{milliseconds});
        return settle();
    }

    void click(const QString& name) {
        auto* button = findChild<QAbstractButton*>(name);
        QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
    }

    void type(const QString& name, const QString& text) {
        auto* box = findChild<QComboBox*>(name);
        box->lineEdit()->selectAll();
        QTest::keyClicks(box, text);
        QTest::keyClick(box, Qt::Key_Return);
        settle();
    }

    void pickNext(const QString& name) { QTest::keyClick(findChild<QComboBox*>(name), Qt::Key_Down); }
    std::string verdict() { return panels().boot().verdict().headline; }
};

} // namespace bouncescope
