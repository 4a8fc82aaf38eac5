#pragma once

#include "core/base/progress_meter.h"
#include "ui/kit/work/mailbox.h"

#include <QObject>
#include <QTimer>

#include <future>
#include <memory>
#include <stop_token>
#include <vector>

class QProgressBar;

namespace bouncescope {

/// The window's one way to run, report and cancel long work. It runs one job at a time off the GUI thread.
/// A new job cancels the one before.
class BackgroundWork : public QObject {
    Q_OBJECT

public:
    /// Runs on a worker, and returns what the GUI thread should do with its result. It may throw.
    using Job = std::function<std::function<void()>(const Progress&)>;

    explicit BackgroundWork(QObject* parent = nullptr);
    /// Cancels, and waits until the jobs have noticed.
    ~BackgroundWork() override;

    void start(Job job);
    /// Stops the job and forgets it: nothing more is heard of it.
    void cancel();
    /// For a job that writes files, where it matters whether the stop came in time. It stays busy until the
    /// job gives its result, fails, or is `stopped`.
    void requestStop();
    [[nodiscard]] bool isBusy() const { return current_ != nullptr; }
    /// The bar shows while there is a job, with its rate and the time left.
    void showOn(QProgressBar& bar);

signals:
    void busyChanged(bool busy);
    /// `text` is a ProgressMeter's.
    void progressed(int percent, const QString& text);
    void failed(const QString& message);
    void stopped();

private:
    struct Attempt {
        std::stop_source stop;
        ProgressMeter meter;
    };

    void run(const Job& job, const std::shared_ptr<Attempt>& attempt);
    void setCurrent(std::shared_ptr<Attempt> attempt);

    Mailbox mailbox_;
    QTimer readings_;
    std::shared_ptr<Attempt> current_;
    std::vector<std::future<void>> workers_;
};

} // namespace bouncescope
