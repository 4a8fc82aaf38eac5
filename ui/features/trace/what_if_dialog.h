#pragma once

#include "core/sources/trace/trace.h"
#include "ui/kit/work/answer_dialog.h"
#include "ui/session/session.h"

class QComboBox;
class QLineEdit;

namespace bouncescope {

/// Replays the open trace under another pool size, area count or kernel, at each change of a control.
class WhatIfDialog : public AnswerDialog {
    Q_OBJECT

public:
    /// The session must have a trace open.
    WhatIfDialog(Session& session, QWidget* parent);

private:
    void addChoice(const std::string& key, const QString& label, const QStringList& values);
    void replay();

    Session& session_;
    std::shared_ptr<const Trace> trace_;
    std::vector<std::pair<std::string, QComboBox*>> choices_; ///< by the setting's key
    QLineEdit* masks_;
};

} // namespace bouncescope
