#include "ui/kit/work/background_work.h"

#include <utility>

namespace bouncescope {

BackgroundWork::~BackgroundWork() {
    stop_.request_stop();
    workers_.clear();
}

void BackgroundWork::start(Job job) {
    stop_.request_stop();
    stop_ = {};
    std::erase_if(workers_, [](const std::future<void>& worker) {
        return worker.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
    });
    workers_.push_back(std::async(
        std::launch::async, [this, work = std::move(job), stop = stop_.get_token()] { run(work, stop); }));
    setBusy(true);
    emit progressed(0);
}

void BackgroundWork::cancel() {
    stop_.request_stop();
    setBusy(false);
}

void BackgroundWork::run(const Job& job, const std::stop_token& stop) {
    const auto post = [&](std::function<void()> action) {
        mailbox_.post([stop, act = std::move(action)] {
            if (!stop.stop_requested()) {
                act();
            }
        });
    };
    int lastPercent = 0;
    std::function<void()> conclude;
    try {
        conclude = job([&](double fraction) {
            if (const int percent = static_cast<int>(fraction * 100);
                std::exchange(lastPercent, percent) != percent) {
                post([this, percent] { emit progressed(percent); });
            }
            return !stop.stop_requested();
        });
    } catch (const std::exception& error) {
        conclude = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
    }
    post([this, conclude] {
        setBusy(false);
        conclude();
    });
}

void BackgroundWork::setBusy(bool busy) {
    if (std::exchange(busy_, busy) != busy) {
        emit busyChanged(busy);
    }
}

} // namespace bouncescope
