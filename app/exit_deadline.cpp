#include "app/exit_deadline.h"

#include "core/base/output_file.h"

#include <condition_variable>
#include <cstdlib>

namespace bouncescope {

void ExitDeadline::start(int status) {
    thread_ = std::jthread([status](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        if (!std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds{1},
                                                    [&stop] { return stop.stop_requested(); })) {
            abandonDrafts();
            std::_Exit(status);
        }
    });
}

} // namespace bouncescope
