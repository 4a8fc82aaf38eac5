#pragma once

#include <functional>
#include <stdexcept>

namespace bouncescope {

/// Told now and then how far long work has come, from 0 to 1. Returning false cancels the work.
using Progress = std::function<bool(double fraction)>;

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// Throws Cancelled if asked to stop. An empty `progress` never stops.
inline void reportProgress(const Progress& progress, double fraction) {
    if (progress && !progress(fraction)) {
        throw Cancelled();
    }
}

} // namespace bouncescope
