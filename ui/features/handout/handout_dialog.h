#pragma once

#include "ui/kit/work/background_work.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace bouncescope {

/// Exports a lesson. A child `bouncescope lesson` does the drawing, so that the window goes on.
class HandoutDialog : public QDialog {
    Q_OBJECT

public:
    HandoutDialog(QString program, QWidget* parent);

    /// A built-in name, or a file.
    void chooseLesson(const QString& lesson);
    /// Replaces files without asking.
    void saveTo(const QString& file);
    /// During an export it cancels that, and the dialog stays.
    void reject() override;

signals:
    void exported(bool written);

private:
    void layOut();
    void askForLessonFile();
    void askForFile();
    void confirmAndSave(const QString& file);
    void setBusy(bool busy);
    void showStatus(const QString& text, bool needsAttention = false);

    QString program_;
    QComboBox* lesson_;
    QComboBox* format_;
    QCheckBox* worksheet_;
    QSpinBox* seed_;
    QLabel* status_;
    QPushButton* save_;
    QPushButton* close_;
    QProgressBar* progress_;
    BackgroundWork work_;
};

} // namespace bouncescope
