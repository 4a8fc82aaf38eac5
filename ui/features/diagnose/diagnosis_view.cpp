#include "ui/features/diagnose/diagnosis_view.h"

#include "core/output/text/diagnosis_report.h"
#include "ui/kit/theme/shapes.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QGridLayout>
#include <QPainter>
#include <QVBoxLayout>

namespace bouncescope {
namespace {

/// A rounded box. It names its colours by their place in the theme, so it follows a change of theme.
class TintedBox : public QWidget {
public:
    TintedBox(QColor Theme::* fill, double alpha, QColor Theme::* outline)
        : fill_(fill), alpha_(alpha), outline_(outline) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = Theme::of(palette());
        QPainter painter(this);
        paintRoundedBox(painter, rect(), 6, withAlpha(theme.*fill_, alpha_), theme.*outline_);
    }

private:
    QColor Theme::* fill_;
    double alpha_;
    QColor Theme::* outline_;
};

QLabel* paragraphLabel(const char* name, const std::string& text, const QFont& font,
                       QPalette::ColorRole role = QPalette::WindowText) {
    QLabel* label = plainLabel(toQt(text), font, role);
    label->setObjectName(QString("diagnose.") + name);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long word must not widen the dialog.
    label->setMinimumWidth(1);
    return label;
}

QColor Theme::* tintOf(const Finding& finding) {
    if (finding.severity == Severity::Note) {
        return finding.kind == nameOf(Cause::Healthy) ? &Theme::accent : &Theme::mutedText;
    }
    return finding.severity == Severity::Failure ? &Theme::failure : &Theme::direct;
}

QLayout* figureGrid(const TextRows& figures) {
    constexpr int columns = 4;
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(8);
    grid->setHorizontalSpacing(18);
    int place = 0;
    for (const auto& figure : figures) {
        auto* cell = new QVBoxLayout;
        cell->setSpacing(1);
        cell->addWidget(captionLabel(toQt(figure[0])));
        cell->addWidget(paragraphLabel("figure", figure[1], textFont(13, true)));
        cell->addStretch();
        grid->addLayout(cell, place / columns, place % columns);
        ++place;
    }
    for (int column = 0; column < columns; ++column) {
        grid->setColumnStretch(column, 1);
    }
    return grid;
}

QWidget* evidenceBox(const std::vector<QuotedLine>& lines) {
    auto* box = new TintedBox(&Theme::well, 1, &Theme::border);
    auto* grid = new QGridLayout(box);
    grid->setContentsMargins(10, 8, 10, 8);
    grid->setColumnStretch(1, 1);
    int row = 0;
    for (const QuotedLine& line : lines) {
        const QString place = line.number > 0 ? QObject::tr("line %1").arg(line.number) : QString();
        grid->addWidget(plainLabel(place, codeFont(12), QPalette::PlaceholderText), row, 0, Qt::AlignTop);
        grid->addWidget(paragraphLabel("evidence", line.text, codeFont(12)), row++, 1);
    }
    return box;
}

QWidget* findingCard(const Finding& finding, const TextRows& figures) {
    const bool isVerdict = !figures.empty();
    auto* card = isVerdict ? new TintedBox(tintOf(finding), 0.1, tintOf(finding))
                           : new TintedBox(&Theme::panel, 1, &Theme::border);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(16, 13, 16, 14);
    column->setSpacing(10);
    auto* dot = new TintedBox(tintOf(finding), 1, tintOf(finding));
    dot->setFixedSize(12, 12);
    auto* heading = new QHBoxLayout;
    heading->addWidget(dot);
    heading->addWidget(paragraphLabel("title", finding.title, textFont(isVerdict ? 18 : 14, true)), 1);
    column->addLayout(heading);
    column->addWidget(paragraphLabel("detail", finding.detail, textFont(13)));
    if (figures.size() > 1) {
        column->addLayout(figureGrid(figures));
    }
    if (!finding.evidence.empty()) {
        column->addWidget(evidenceBox(finding.evidence));
    }
    auto* remedy = new QVBoxLayout;
    remedy->setSpacing(2);
    remedy->addWidget(plainLabel(QObject::tr("What to do"), textFont(13, true)));
    remedy->addWidget(paragraphLabel("advice", finding.advice, textFont(13)));
    column->addLayout(remedy);
    return card;
}

} // namespace

DiagnosisView::DiagnosisView() {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName(tr("Diagnosis"));
    showInvitation();
}

void DiagnosisView::showInvitation() {
    auto* page = new TintedBox(&Theme::panel, 1, &Theme::border);
    auto* column = new QVBoxLayout(page);
    column->setSpacing(12);
    column->addStretch();
    for (QLabel* label : {plainLabel(tr("Drop a kernel log here, or paste one"), textFont(18, true)),
                          plainLabel(tr("From dmesg, the journal, syslog, a serial console or a mail.\n"
                                        "A log from the start of the boot tells the most."),
                                     textFont(13), QPalette::PlaceholderText),
                          plainLabel("sudo dmesg > log.txt", codeFont(13))}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addStretch();
    setWidget(page);
}

void DiagnosisView::showDiagnosis(const Diagnosis& diagnosis) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(10);
    for (const Finding& finding : diagnosis.findings()) {
        column->addWidget(
            findingCard(finding, column->count() == 0 ? diagnosisFigures(diagnosis) : TextRows{}));
    }
    column->addStretch();
    setWidget(page);
}

} // namespace bouncescope
