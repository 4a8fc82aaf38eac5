#pragma once

#include <QDialog>
#include <QProcess>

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
    /// Cancels an export that is under way.
    ~HandoutDialog() override;

    /// A built-in name, or a file.
    void chooseLesson(const QString& lesson);
    /// Replaces files without asking.
    void saveTo(const QString& file);

signals:
    void exported(bool written);

private:
    void layOut();
    void askForLessonFile();
    void askForFile();
    void confirmAndSave(const QString& file);
    void showOutcome(bool written);

    QString program_;
    QComboBox* lesson_;
    QComboBox* format_;
    QCheckBox* worksheet_;
    QSpinBox* seed_;
    QLabel* status_;
    QPushButton* save_;
    QProcess child_;
    QString success_;
};

} // namespace bouncescope
