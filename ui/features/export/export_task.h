#pragma once

#include "ui/features/export/run_export.h"
#include "ui/kit/work/mailbox.h"

#include <QObject>
#include <QProcess>
#include <QTemporaryDir>

#include <thread>

namespace bouncescope {

/// One export in the background: on a thread, or for an animation in a child `bouncescope export`.
/// Destroying it cancels the export.
class ExportTask : public QObject {
    Q_OBJECT

public:
    /// Throws what prepareExport does, or for an animation that cannot be started.
    ExportTask(const RunExport& request, const QString& program, QObject* parent = nullptr);
    ~ExportTask() override;

    void cancel();

signals:
    void progressed(int percent);
    /// `error` is empty after success, and after a cancel that came in time.
    void finished(bool written, const QString& error);

private:
    void startThread(const RunExport& request);
    void startChild(const RunExport& request, const QString& program);
    [[nodiscard]] QStringList childArguments(const RunExport& request) const;

    std::optional<QTemporaryDir> scratch_;
    QProcess child_;
    bool cancelled_ = false;
    Mailbox mailbox_;
    std::jthread thread_;
};

} // namespace bouncescope
