#include "ui/features/export/export_form.h"

#include "ui/kit/widgets/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <algorithm>

namespace bouncescope {
namespace {

struct SizePreset {
    const char* name;
    QSize size; ///< not valid where the preset sets none
    double scale;
};

// The paper sizes are 3.5 and 7 inches wide.
constexpr std::array sizePresets{SizePreset{"Standard", {}, 2}, SizePreset{"Slide (16:9)", {768, 432}, 2.5},
                                 SizePreset{"Paper column", {336, 300}, 4},
                                 SizePreset{"Paper, full width", {672, 360}, 4}, SizePreset{"Custom", {}, 0}};

} // namespace

ExportForm::ExportForm(FigureSource source, std::string_view figure, QWidget* parent)
    : QWidget(parent), source_(std::move(source)), form_(new QFormLayout(this)), figure_(new QComboBox),
      format_(new QComboBox), preset_(new QComboBox), width_(new QSpinBox), height_(new QSpinBox),
      scale_(new QDoubleSpinBox), theme_(new QComboBox), phase_(new QComboBox), seconds_(new QSpinBox),
      limits_{new QLineEdit, new QLineEdit, new QLineEdit, new QLineEdit},
      onlyRange_(new QCheckBox(tr("Only the selected range"))) {
    form_->setContentsMargins(0, 0, 0, 0);
    const QString limitsHelp =
        tr("Fixed ends with their units, such as 2 ms or 1 GiB; empty ones follow the data");
    addRow(tr("Figure"), {figure_}, {tr("Figure")}, tr("What to show"));
    addRow(tr("Format"), {format_}, {tr("Format")},
           tr("A PNG or SVG also holds the scenario, so opening it reopens the experiment"));
    addRow(tr("Phase"), {phase_}, {tr("Phase")}, tr("Which step of the request to show"));
    addRow(tr("Size"), {preset_}, {tr("Size preset")},
           tr("Sizes whose text reads well on a slide or a page"));
    addRow({}, {width_, height_}, {tr("Width"), tr("Height")},
           tr("Width and height, in pixels of 1/96 inch"));
    addRow(tr("Scale"), {scale_}, {tr("Scale")},
           tr("Multiplies the pixels, for a sharper picture of the same layout"));
    addRow(tr("Length"), {seconds_}, {tr("Length")}, tr("How long the animation plays"));
    addRow(tr("Theme"), {theme_}, {tr("Theme")}, tr("Light suits paper"));
    addRow(tr("x axis"), {limits_[0], limits_[1]}, {tr("x minimum"), tr("x maximum")}, limitsHelp);
    addRow(tr("y axis"), {limits_[2], limits_[3]}, {tr("y minimum"), tr("y maximum")}, limitsHelp);
    addRow({}, {onlyRange_}, {onlyRange_->text()}, tr("Otherwise, all of the run up to the playhead"));
    fillChoices(figure);

    for (QComboBox* box : {format_, preset_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ExportForm::applyPreset);
    }
    for (QComboBox* box : {figure_, format_, preset_, theme_, phase_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ExportForm::changed);
    }
    for (QSpinBox* box : {width_, height_}) {
        connect(box, &QSpinBox::valueChanged, this, &ExportForm::changed);
    }
    for (std::size_t index = 0; index < limits_.size(); ++index) {
        limits_.at(index)->setPlaceholderText(index % 2 == 0 ? tr("from") : tr("to"));
        connect(limits_.at(index), &QLineEdit::textChanged, this, &ExportForm::changed);
        // Another chart's axes have other units.
        connect(figure_, &QComboBox::currentIndexChanged, limits_.at(index), &QLineEdit::clear);
    }
    connect(scale_, &QDoubleSpinBox::valueChanged, this, &ExportForm::changed);
    connect(onlyRange_, &QCheckBox::toggled, this, &ExportForm::changed);
    connect(this, &ExportForm::changed, this, &ExportForm::showRelevantRows);
    showRelevantRows();
}

void ExportForm::addRow(const QString& label, std::initializer_list<QWidget*> fields,
                        const QStringList& names, const QString& help) {
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* field : fields) {
        describeControl(field, names[row->count()], help);
        row->addWidget(field);
    }
    form_->addRow(label, holder);
}

void ExportForm::fillChoices(std::string_view figure) {
    QStringList titles;
    for (const RunChart chart : allRunCharts) {
        titles << toQt(titleOf(chart));
    }
    titles << tr("Slots") << tr("Data path") << tr("Whole window") << tr("Every mapping");
    for (const std::string& name : exportNames()) {
        figure_->addItem(titles[figure_->count()], toQt(name));
    }
    figure_->setCurrentIndex(std::max(figure_->findData(toQt(figure)), 0));
    format_->addItems({tr("PNG picture"), tr("SVG drawing"), tr("PDF drawing"), tr("CSV table"),
                       tr("GIF animation"), tr("WebM video"), tr("JSON trace for Perfetto"),
                       tr("HTML report")});
    phase_->addItem(tr("automatic"), QString());
    for (const std::string& name : pathPhaseNames()) {
        phase_->addItem(toQt(name), toQt(name));
    }
    for (const SizePreset& preset : sizePresets) {
        preset_->addItem(tr(preset.name));
    }
    theme_->addItems({tr("Light"), tr("Dark")});
    width_->setRange(FigureStyle::smallest.width(), FigureStyle::longestSide);
    height_->setRange(FigureStyle::smallest.height(), FigureStyle::longestSide);
    width_->setValue(Figure{}.ownSize.width());
    height_->setValue(Figure{}.ownSize.height());
    scale_->setRange(0.5, 8);
    scale_->setDecimals(1);
    scale_->setSingleStep(0.5);
    scale_->setSuffix("×");
    seconds_->setRange(1, qRound(toSeconds(AnimationTiming::longest)));
    seconds_->setValue(qRound(toSeconds(AnimationTiming{}.duration)));
    seconds_->setSuffix(" s");
    onlyRange_->setChecked(source_.range.has_value());
    applyPreset();
}

void ExportForm::applyPreset() {
    const SizePreset& preset = sizePresets.at(preset_->currentIndex());
    if (preset.size.isValid()) {
        width_->setValue(preset.size.width());
        height_->setValue(preset.size.height());
    }
    if (preset.scale > 0) {
        scale_->setValue(isAnimation(format()) ? preset.scale / 2 : preset.scale);
    }
}

void ExportForm::showRelevantRows() {
    const auto show = [this](QWidget* field, bool relevant) {
        form_->setRowVisible(field->parentWidget(), relevant);
    };
    const bool isTable = figure_->currentData().toString() == toQt(mappingTable);
    if (isTable) {
        format_->setCurrentIndex(static_cast<int>(std::ranges::find(allExportFormats, ExportFormat::Csv) -
                                                  allExportFormats.begin()));
    }
    format_->setEnabled(!isTable);
    const ExportFormat chosen = format();
    const QString name = coversWholeRun(chosen) ? QString() : figure_->currentData().toString();
    const bool drawn = chosen != ExportFormat::Csv && chosen != ExportFormat::TraceEvents;
    const bool isChart = runChartNamed(name.toStdString()).has_value();
    const bool spansTime =
        isChart || isTable || coversWholeRun(chosen) || (isAnimation(chosen) && name != "path");
    figure_->setEnabled(!coversWholeRun(chosen));
    figure_->setToolTip(coversWholeRun(chosen) ? tr("This format holds the whole run") : tr("What to show"));
    show(phase_, drawn && name == "path");
    show(preset_, drawn);
    show(width_, drawn && preset_->currentIndex() > 0);
    width_->parentWidget()->setEnabled(preset_->currentIndex() == preset_->count() - 1);
    width_->parentWidget()->setToolTip(tr("Choose Custom to edit the size"));
    show(scale_, chosen == ExportFormat::Png || isAnimation(chosen));
    show(seconds_, isAnimation(chosen));
    show(theme_, drawn);
    show(limits_[0], drawn && isChart);
    show(limits_[2], drawn && isChart);
    show(onlyRange_, source_.range && spansTime);
}

ExportFormat ExportForm::format() const {
    return allExportFormats.at(format_->currentIndex());
}

RunExport ExportForm::choices() const {
    const auto shown = [this](const QWidget* field) { return field->isVisibleTo(this); };
    const auto limit = [&](std::size_t index) {
        return shown(limits_.at(index)) ? limits_.at(index)->text().trimmed().toStdString() : "";
    };
    RunExport chosen{.figure = figure_->currentData().toString().toStdString(),
                     .source = source_,
                     .style = {.size = shown(width_) ? std::optional{QSize(width_->value(), height_->value())}
                                                     : std::nullopt,
                               .scale = shown(scale_) ? scale_->value() : 1,
                               .theme = theme_->currentIndex() == 0 ? &Theme::light() : &Theme::dark(),
                               .x = {limit(0), limit(1)},
                               .y = {limit(2), limit(3)}},
                     .timing = {.duration = std::chrono::seconds{seconds_->value()}}};
    chosen.source.phase = shown(phase_) ? phase_->currentData().toString().toStdString() : "";
    if (!shown(onlyRange_) || !onlyRange_->isChecked()) {
        chosen.source.range.reset();
    }
    return chosen;
}

} // namespace bouncescope
