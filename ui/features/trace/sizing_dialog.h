#pragma once

#include "core/sources/trace/trace.h"
#include "ui/kit/work/answer_dialog.h"
#include "ui/session/session.h"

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
