#pragma once

#include "ui/features/export/run_export.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace bouncescope {

/// The choices of an export. It shows only those that bear on the chosen figure and format.
class ExportForm : public QWidget {
    Q_OBJECT

public:
    ExportForm(FigureSource source, std::string_view figure, QWidget* parent = nullptr);

    [[nodiscard]] ExportFormat format() const;
    /// All but the file.
    [[nodiscard]] RunExport choices() const;

signals:
    void changed();

private:
    void addRow(const QString& label, std::initializer_list<QWidget*> fields, const QStringList& names,
                const QString& help);
    void fillChoices(std::string_view figure);
    void applyPreset();
    void showRelevantRows();

    FigureSource source_;
    QFormLayout* form_;
    QComboBox* figure_;
    QComboBox* format_;
    QComboBox* preset_;
    QSpinBox* width_;
    QSpinBox* height_;
    QDoubleSpinBox* scale_;
    QComboBox* theme_;
    QComboBox* phase_;
    QSpinBox* seconds_;
    std::array<QLineEdit*, 4> limits_;
    QCheckBox* onlyRange_;
};

} // namespace bouncescope
