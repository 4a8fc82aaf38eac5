#pragma once

#include "core/run/result/run.h"

#include <QPlainTextEdit>

namespace bouncescope {

/// The run's log up to the playhead, as dmesg would print it.
class KernelLogView : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit KernelLogView(QWidget* parent = nullptr);

    void showLog(const Run& run, Nanoseconds playhead);

private:
    std::vector<LogLine> shown_;
};

} // namespace bouncescope
