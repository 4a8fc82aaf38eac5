#include "core/base/progress_meter.h"

#include "core/base/format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace bouncescope {
namespace {

std::string roughDuration(double seconds) {
    constexpr double minute = 60;
    constexpr double hour = 60 * minute;
    if (seconds < 100) {
        return fmt::format("{:.0f} s", std::max(seconds, 1.0));
    }
    return seconds < 100 * minute ? fmt::format("{:.0f} min", seconds / minute)
                                  : fmt::format("{:.0f} h", seconds / hour);
}

/// Two digits, so that it can be read while it changes.
std::string roughRate(double perSecond, std::string_view unit) {
    if (perSecond < 10) {
        return fmt::format("{:.2g} {}/s", perSecond, unit);
    }
    const double step = std::pow(10, std::floor(std::log10(perSecond)) - 1);
    const auto rounded = static_cast<std::uint64_t>(std::round(perSecond / step) * step);
    return fmt::format("{} {}/s", formatCount(rounded), unit);
}

} // namespace

void ProgressMeter::note(const WorkDone& done) {
    const std::scoped_lock lock(mutex_);
    latest_ = done;
}

ProgressMeter::Reading ProgressMeter::read(Clock::time_point now) {
    const std::scoped_lock lock(mutex_);
    const WorkDone done = latest_;
    // The work has gone on to something else, whose speed is its own.
    if (done.fraction < lastRead_.fraction || done.count < lastRead_.count || done.unit != lastRead_.unit) {
        base_ = {now, done};
    }
    lastRead_ = done;

    const int percent = done.fraction > 0 ? static_cast<int>(std::min(done.fraction, 1.0) * 100) : 0;
    const double seconds = std::chrono::duration<double>(now - base_.time).count();
    std::vector<std::string> parts;
    if (done.fraction > 0) {
        parts.push_back(fmt::format("{}%", percent));
    }
    if (seconds >= 1 && done.count > base_.done.count) {
        parts.push_back(roughRate(static_cast<double>(done.count - base_.done.count) / seconds, done.unit));
    }
    if (const double gained = done.fraction - base_.done.fraction;
        seconds >= 1 && gained > 0 && percent < 100) {
        parts.push_back(roughDuration((1 - done.fraction) / gained * seconds) + " left");
    } else if (now - start_ >= std::chrono::seconds{1}) {
        parts.push_back(roughDuration(std::chrono::duration<double>(now - start_).count()) + " so far");
    }
    return {percent, fmt::format("{}", fmt::join(parts, ", "))};
}

} // namespace bouncescope
