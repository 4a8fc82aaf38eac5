#pragma once

#include "core/import/trace/trace.h"
#include "ui/playback/session.h"
#include "ui/work/answer_dialog.h"

class QLineEdit;
class QSpinBox;

namespace bouncescope {

/// Sizes the pool for the open trace, or for the scenario's settings at the playhead.
class SizingDialog : public AnswerDialog {
    Q_OBJECT

public:
    SizingDialog(Session& session, QWidget* parent);

private:
    void search();

    Session& session_;
    std::shared_ptr<const Trace> trace_; ///< null for a scenario
    Scenario scenario_;
    QSpinBox* headroom_;
    QLineEdit* masks_ = nullptr;
};

} // namespace bouncescope
