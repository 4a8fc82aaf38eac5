#pragma once

#include "core/base/progress.h"
#include "ui/kit/work/mailbox.h"

#include <QObject>

#include <future>
#include <stop_token>
#include <vector>

namespace bouncescope {

/// Runs one job at a time off the GUI thread. A new job cancels the one before, whose result is dropped.
class BackgroundWork : public QObject {
    Q_OBJECT

public:
    /// Runs on a worker, and returns what the GUI thread should do with its result. It may throw.
    using Job = std::function<std::function<void()>(const Progress&)>;

    using QObject::QObject;
    /// Cancels, and waits until the jobs have noticed.
    ~BackgroundWork() override;

    void start(Job job);
    void cancel();
    [[nodiscard]] bool isBusy() const { return busy_; }

signals:
    void busyChanged(bool busy);
    void progressed(int percent);
    void failed(const QString& message);

private:
    void run(const Job& job, const std::stop_token& stop);
    void setBusy(bool busy);

    Mailbox mailbox_;
    std::stop_source stop_;
    std::vector<std::future<void>> workers_;
    bool busy_ = false;
};

} // namespace bouncescope
