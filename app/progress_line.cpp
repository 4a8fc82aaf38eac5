#include "app/progress_line.h"

#include "app/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdio>

namespace bouncescope {
namespace {

/// A line that wrapped could not be erased.
std::size_t longestProgressLine() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1U : 79;
}

} // namespace

ProgressLine::ProgressLine(std::string activity)
    : activity_(std::move(activity)), thread_([this](const std::stop_token& stop) { draw(stop); }) {}

Progress ProgressLine::callback() const {
    // Ctrl+C does not wait for the work to notice it: see InterruptWatch.
    return [meter = meter_](const WorkDone& done) {
        meter->note(done);
        return true;
    };
}

void ProgressLine::draw(const std::stop_token& stop) const {
    const std::string eraser(lineEraser());
    std::mutex mutex;
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    bool isShown = false;
    while (
        !alarm.wait_for(lock, stop, ProgressMeter::readingInterval, [&] { return stop.stop_requested(); })) {
        const std::string text = meter_->read().text;
        const std::string line = activity_ + (text.empty() ? "..." : ": " + text);
        std::fputs((eraser + line.substr(0, longestProgressLine())).c_str(), stderr);
        isShown = true;
    }
    if (isShown) {
        std::fputs(eraser.c_str(), stderr);
    }
}

} // namespace bouncescope
