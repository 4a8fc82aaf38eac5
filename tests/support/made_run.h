#pragma once

#include "core/run/result/run.h"

namespace bouncescope::test {

/// Requests of 50 to 150 µs, one after another, but for the one numbered `spike`, which takes 80 ms.
/// Like a trace, it has no scenario and no epochs.
inline Run runWithSpike(RequestId count, RequestId spike) {
    Run run;
    run.title = "Made up";
    run.ending = Ending::Finished;
    for (RequestId id = 1; id <= count; ++id) {
        const Nanoseconds latency{id == spike ? 80'000'000 : 50'000 + id * 7919 % 100'000};
        run.end += latency;
        run.requests.append({.id = id, .end = run.end, .latency = latency, .bounced = true});
    }
    return run;
}

} // namespace bouncescope::test
