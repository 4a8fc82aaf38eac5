#include "core/sources/trace/dat_helper.h"

#include "core/base/descriptor.h"
#include "core/base/parse.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

namespace bouncescope {

void actAsDatHelperIfAsked(int argc, char** argv) {
    const auto dat = argc == 3 && argv[1] == datHelperArgument ? tryCount(argv[2]) : std::nullopt;
    if (!dat) {
        return;
    }
    // The library prints its complaints, and its crash is an answer, not a bug to keep a core of.
    const Descriptor parent(::dup(STDOUT_FILENO));
    const Descriptor nowhere(::open("/dev/null", O_WRONLY));
    ::dup2(nowhere.number(), STDOUT_FILENO);
    const rlimit none{0, 0};
    ::setrlimit(RLIMIT_CORE, &none);
    EventBatch batch;
    const auto send = [&] {
        writeAll(parent.number(), {reinterpret_cast<const char*>(&batch), sizeof batch},
                 "cannot send events");
        batch.count = 0;
    };
    batch.outcome = decodeDat(static_cast<int>(*dat), [&](const TraceEvent& event) {
        batch.events[batch.count++] = event;
        if (batch.count == batch.events.size()) {
            send();
        }
    });
    batch.last = true;
    send();
    std::_Exit(EXIT_SUCCESS);
}

} // namespace bouncescope
