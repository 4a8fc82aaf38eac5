#include "ui/features/handout/handout_dialog.h"

#include "core/base/known_inputs.h"
#include "core/output/lesson/lesson_file.h"
#include "ui/features/handout/handout_files.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"
#include "ui/kit/work/child_command.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace bouncescope {
namespace {

constexpr int noSeed = -1;

QString answersBeside(const QString& worksheet) {
    return toQt(answerSheetPath(worksheet.toStdString()).string());
}

} // namespace

HandoutDialog::HandoutDialog(QString program, QWidget* parent)
    : QDialog(parent), program_(std::move(program)), lesson_(new QComboBox), format_(new QComboBox),
      worksheet_(new QCheckBox(tr("As a &worksheet, with a separate answer sheet"))), seed_(new QSpinBox),
      status_(plainLabel({}, textFont(12))), save_(new QPushButton(tr("&Save…"))), close_(new QPushButton),
      progress_(new QProgressBar) {
    setWindowTitle(tr("Export a lesson"));
    for (const std::string& name : builtInLessonNames()) {
        lesson_->addItem(QString("%1. %2").arg(lesson_->count() + 1).arg(toQt(loadLesson(name).title)),
                         toQt(name));
    }
    format_->addItem(tr("PDF, to print"), "pdf");
    format_->addItem(tr("HTML, one page for any browser"), "html");
    seed_->setRange(noSeed, 999'999);
    seed_->setSpecialValueText(tr("none: the lesson's own numbers"));
    seed_->setValue(noSeed);
    status_->setObjectName("handout.status");
    status_->setAccessibleName(tr("Export status"));
    status_->setWordWrap(true);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    describeControl(lesson_, tr("Lesson"), tr("The lesson to export"));
    describeControl(format_, tr("Format"), tr("Either holds its figures, and needs no other file"));
    describeControl(worksheet_, tr("Worksheet"),
                    tr("Leave room for the answers, and put them in a second file"));
    describeControl(seed_, tr("Seed"), tr("Picks the settings that the lesson lets vary"));
    describeControl(save_, tr("Save"), tr("Choose the file, and write it"));
    progress_->setAccessibleName(tr("Progress"));
    layOut();
    setBusy(false);

    connect(save_, &QPushButton::clicked, this, &HandoutDialog::askForFile);
    connect(close_, &QPushButton::clicked, this, &HandoutDialog::reject);
    work_.showOn(*progress_);
    connect(&work_, &BackgroundWork::busyChanged, this, &HandoutDialog::setBusy);
    connect(&work_, &BackgroundWork::stopped, this, [this] {
        showStatus(tr("Cancelled. No file was changed."));
        emit exported(false);
    });
    connect(&work_, &BackgroundWork::failed, this, [this](const QString& message) {
        showStatus(message, true);
        emit exported(false);
    });
}

void HandoutDialog::layOut() {
    auto* other = new QPushButton(tr("&Other…"));
    describeControl(other, tr("Other lesson"), tr("Choose a lesson file"));
    connect(other, &QPushButton::clicked, this, &HandoutDialog::askForLessonFile);

    auto* lessonRow = new QHBoxLayout;
    lessonRow->addWidget(lesson_, 1);
    lessonRow->addWidget(other);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(progress_, 1);
    buttons->addStretch();
    buttons->addWidget(close_);
    buttons->addWidget(save_);
    auto* form = new QFormLayout(this);
    form->addRow(tr("Lesson"), lessonRow);
    form->addRow(tr("Format"), format_);
    form->addRow(tr("Seed"), seed_);
    form->addRow(QString(), worksheet_);
    form->addRow(status_);
    form->addRow(buttons);
    status_->setMinimumHeight(48);
    save_->setDefault(true);
    setMinimumWidth(520);
}

void HandoutDialog::chooseLesson(const QString& lesson) {
    if (lesson_->findData(lesson) < 0) {
        lesson_->addItem(QFileInfo(lesson).fileName(), lesson);
    }
    lesson_->setCurrentIndex(lesson_->findData(lesson));
}

void HandoutDialog::askForLessonFile() {
    auto* picker = new QFileDialog(this, tr("Choose a lesson"), {}, tr("Lessons (*.toml)"));
    picker->setAttribute(Qt::WA_DeleteOnClose);
    picker->setFileMode(QFileDialog::ExistingFile);
    connect(picker, &QFileDialog::fileSelected, this, &HandoutDialog::chooseLesson);
    picker->open();
}

void HandoutDialog::askForFile() {
    const QString extension = format_->currentData().toString();
    auto* picker = new QFileDialog(this, tr("Save the lesson"), {}, "*." + extension);
    picker->setAttribute(Qt::WA_DeleteOnClose);
    picker->setAcceptMode(QFileDialog::AcceptSave);
    picker->setDefaultSuffix(extension);
    picker->selectFile(QFileInfo(lesson_->currentData().toString()).completeBaseName() +
                       (worksheet_->isChecked() ? "-worksheet" : "") +
                       (seed_->value() == noSeed ? "" : '-' + QString::number(seed_->value())) + '.' +
                       extension);
    connect(picker, &QFileDialog::fileSelected, this, &HandoutDialog::confirmAndSave, Qt::QueuedConnection);
    picker->open();
}

void HandoutDialog::confirmAndSave(const QString& file) {
    // The file dialog has asked about the worksheet only.
    if (!worksheet_->isChecked() || !QFileInfo::exists(answersBeside(file))) {
        saveTo(file);
        return;
    }
    auto* question = new QMessageBox(QMessageBox::Warning, windowTitle(),
                                     tr("%1 exists too. Replace it?").arg(answersBeside(file)),
                                     QMessageBox::Yes | QMessageBox::No, this);
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(QMessageBox::No);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->button(QMessageBox::Yes), &QAbstractButton::clicked, this,
            [this, file] { saveTo(file); });
    question->open();
}

void HandoutDialog::saveTo(const QString& file) {
    ChildCommand command{.program = program_.toStdString(),
                         .arguments = {"lesson", "--output=" + file.toStdString()}};
    QString success = tr("Saved %1.").arg(file);
    if (worksheet_->isChecked()) {
        command.arguments.emplace_back("--worksheet");
        success = tr("Saved %1, and its answers as %2.").arg(file, QFileInfo(answersBeside(file)).fileName());
    }
    if (seed_->value() != noSeed) {
        command.arguments.push_back("--seed=" + std::to_string(seed_->value()));
    }
    command.arguments.insert(command.arguments.end(),
                             {"--", lesson_->currentData().toString().toStdString()});
    showStatus(tr("Running the lesson and drawing its figures…"));
    work_.start(
        [this, command, file, success, hasAnswers = worksheet_->isChecked()](const Progress& progress) {
            // The child does not know all that this process has read.
            refuseToWriteOverInput(file.toStdString());
            if (hasAnswers) {
                refuseToWriteOverInput(answerSheetPath(file.toStdString()));
            }
            return [this, success, warnings = toQt(command.run(progress))] {
                showStatus((success + '\n' + warnings).trimmed(), !warnings.isEmpty());
                emit exported(true);
            };
        });
}

void HandoutDialog::reject() {
    if (work_.isBusy()) {
        work_.requestStop();
    } else {
        QDialog::reject();
    }
}

void HandoutDialog::setBusy(bool busy) {
    save_->setEnabled(!busy);
    close_->setText(busy ? tr("Cancel") : tr("Close"));
    describeControl(close_, close_->text(),
                    busy ? tr("Stop, and leave any existing file as it is") : tr("Go back to the window"));
}

void HandoutDialog::showStatus(const QString& text, bool needsAttention) {
    constexpr int longestMessage = 600;
    status_->setText(text.left(longestMessage));
    status_->setForegroundRole(needsAttention ? QPalette::BrightText : QPalette::WindowText);
}

} // namespace bouncescope
