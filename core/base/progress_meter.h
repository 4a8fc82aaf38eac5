#pragma once

#include "core/base/progress.h"

#include <chrono>
#include <mutex>
#include <string>

namespace bouncescope {

/// Stands between long work, which reports as often as it likes, and a display, which reads it a few times a
/// second from another thread.
class ProgressMeter {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds readingInterval{200};

    struct Reading {
        int percent = 0;
        /// "12%, 1,200,000 requests/s, 3 min left", as far as that is known; otherwise the time so far.
        std::string text;
    };

    explicit ProgressMeter(Clock::time_point start = Clock::now()) : start_(start), base_{start, {}} {}

    void note(const WorkDone& done);
    Reading read(Clock::time_point now = Clock::now());

private:
    struct Sample {
        Clock::time_point time;
        WorkDone done;
    };

    std::mutex mutex_;
    WorkDone latest_;
    WorkDone lastRead_;
    Clock::time_point start_;
    Sample base_; ///< where the rate and the time left are measured from
};

} // namespace bouncescope
