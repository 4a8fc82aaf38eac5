#pragma once

#include "core/machine/dma/mapping.h"

#include <utility>

namespace bouncescope {

/// Decides which failures reach the kernel's log: an overflow once a boot, and "buffer is full" ten
/// times in five seconds.
class LogLimiter {
public:
    struct Decision {
        bool prints = false;
        std::uint64_t suppressed = 0; ///< to be reported first
    };

    Decision admit(FailureCause cause, Nanoseconds now) {
        if (cause == FailureCause::NoPool || cause == FailureCause::AddressOverflow) {
            return {!std::exchange(printedOverflow_, true)};
        }
        Decision decision;
        if (inWindow_ == 0 || now - windowStart_ > window) {
            decision.suppressed = inWindow_ > burst ? inWindow_ - burst : 0;
            windowStart_ = now;
            inWindow_ = 0;
        }
        decision.prints = ++inWindow_ <= burst;
        return decision;
    }

private:
    static constexpr std::uint64_t burst = 10;
    static constexpr Nanoseconds window = std::chrono::seconds{5};

    bool printedOverflow_ = false;
    Nanoseconds windowStart_{};
    std::uint64_t inWindow_ = 0;
};

} // namespace bouncescope
