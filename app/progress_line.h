#pragma once

#include "core/base/progress_meter.h"

#include <memory>
#include <thread>

namespace bouncescope {

/// Shows work that lasts more than a moment on standard error, which must be a terminal, and erases the line
/// as it goes. Its own thread draws, so the line moves even while the work waits for a pipe.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity);

    /// It may outlive this object.
    [[nodiscard]] Progress callback() const;

private:
    void draw(const std::stop_token& stop) const;

    std::string activity_;
    std::shared_ptr<ProgressMeter> meter_ = std::make_shared<ProgressMeter>();
    std::jthread thread_;
};

} // namespace bouncescope
