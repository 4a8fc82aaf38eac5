#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <mutex>

namespace bouncescope {

/// Carries actions from a worker to the thread that made it, in order. They pass under a std::mutex,
/// which ThreadSanitizer can follow as it cannot Qt's own locks. It must outlive the workers that post.
class Mailbox : public QObject {
    Q_OBJECT

public:
    Mailbox();

    void post(std::function<void()> action);

signals:
    void posted(QPrivateSignal);

private:
    void deliverOne();

    std::mutex mutex_;
    std::deque<std::function<void()>> waiting_;
};

} // namespace bouncescope
