#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string_view>

namespace bouncescope {

/// How far long work has come.
struct WorkDone {
    double fraction = 0;     ///< from 0 to 1; it stays 0 if the end is not known
    std::uint64_t count = 0; ///< of `unit`, for a rate
    std::string_view unit;   ///< a literal in the plural, such as "requests"; empty if nothing is counted
};

/// Told now and then how far long work has come. Returning false cancels the work.
using Progress = std::function<bool(const WorkDone&)>;

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// Throws Cancelled if asked to stop. An empty `progress` never stops.
inline void reportProgress(const Progress& progress, double fraction, std::uint64_t count = 0,
                           std::string_view unit = {}) {
    if (progress && !progress({fraction, count, unit})) {
        throw Cancelled();
    }
}

/// For one of `parts` equal parts of the work, counted from 0.
inline Progress progressOfPart(Progress whole, std::size_t part, std::size_t parts) {
    return [whole = std::move(whole), part, parts](WorkDone done) {
        done.fraction = (static_cast<double>(part) + done.fraction) / static_cast<double>(parts);
        return !whole || whole(done);
    };
}

} // namespace bouncescope
