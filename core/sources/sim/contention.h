#pragma once

#include "core/base/units.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace bouncescope {

using LaneIndex = std::uint32_t;

/// Something that only so many can hold at once: a CPU, a device's lock, a ring's entries.
/// First come, first served.
class WaitQueue {
public:
    explicit WaitQueue(std::uint32_t capacity = 1) : free_(capacity) {}

    /// If false, the lane waits, and a later release hands over to it.
    bool acquire(LaneIndex lane) {
        if (free_ > 0) {
            --free_;
            return true;
        }
        waiting_.push_back(lane);
        return false;
    }

    /// Returns the new holder, if any.
    std::optional<LaneIndex> release() {
        if (head_ == waiting_.size()) {
            ++free_;
            return std::nullopt;
        }
        const LaneIndex next = waiting_[head_++];
        if (head_ * 2 >= waiting_.size()) {
            waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(head_));
            head_ = 0;
        }
        return next;
    }

private:
    std::uint32_t free_;
    std::size_t head_ = 0;
    std::vector<LaneIndex> waiting_;
};

/// An area's spinlock. Each holder knows how long it needs, so the queue is just a list of times.
class AreaLock {
public:
    /// Returns how long the CPU waits. The lock's cache line takes `handover` to come from another CPU, and
    /// longer while others pull at it. The square root is assumed: only four CPUs have been measured.
    Nanoseconds hold(Nanoseconds arrival, Nanoseconds duration, CpuId cpu, Nanoseconds handover,
                     Nanoseconds contention) {
        Nanoseconds start = std::max(arrival, freeAt_);
        if (arrival < freeAt_) {
            std::erase_if(earlierReleases_, [arrival](Nanoseconds release) { return release <= arrival; });
            earlierReleases_.push_back(freeAt_);
            start += std::chrono::round<Nanoseconds>(contention *
                                                     std::sqrt(static_cast<double>(earlierReleases_.size())));
        }
        start += lastHolder_.value_or(cpu) != cpu ? handover : Nanoseconds{0};
        freeAt_ = start + duration;
        lastHolder_ = cpu;
        return start - arrival;
    }

private:
    Nanoseconds freeAt_{};
    std::vector<Nanoseconds> earlierReleases_; ///< of the CPUs that the latest waiter found ahead of it
    std::optional<CpuId> lastHolder_;
};

} // namespace bouncescope
