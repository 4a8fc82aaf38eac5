#pragma once

#include <thread>

namespace bouncescope {

/// Once the window has closed, its workers are asked to stop and waited for. This ends the program if they
/// take longer than a moment, since nobody is left to want their results. It must outlive the window.
class ExitDeadline {
public:
    void start(int status);

private:
    std::jthread thread_;
};

} // namespace bouncescope
