#pragma once

#include "core/analysis/diagnosis/diagnosis.h"

#include <QScrollArea>

namespace bouncescope {

/// A card for each finding; the first is the verdict, and has the figures. It starts as a place to drop a
/// log.
class DiagnosisView : public QScrollArea {
    Q_OBJECT

public:
    DiagnosisView();

    void showInvitation();
    void showDiagnosis(const Diagnosis& diagnosis);
};

} // namespace bouncescope
