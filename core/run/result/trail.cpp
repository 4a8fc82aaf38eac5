#include "core/run/result/trail.h"

#include <algorithm>

namespace bouncescope {

void appendOwnedRun(std::vector<OwnedRun>& runs, const Mapping& mapping, MappingOwner owner) {
    if (!runs.empty()) {
        OwnedRun& last = runs.back();
        const bool adjoins = last.run.end() == mapping.run.first && mapping.run.first % segmentSlots != 0;
        if (adjoins && last.request == owner.request && last.device == owner.device &&
            last.role == mapping.role && last.direction == mapping.direction) {
            last.run.length += mapping.run.length;
            return;
        }
    }
    // g++ 12 needs the type named, since it has bit-fields.
    runs.push_back(
        OwnedRun{mapping.run, owner.request, owner.kind, mapping.direction, mapping.role, owner.device});
}

void Trail::add(const Mapping& mapping, MappingOwner owner, std::uint64_t requestsEnded) {
    // Every checkpoint holds a trail, so it stays short even where nothing merges.
    constexpr std::ptrdiff_t kept = 448;
    constexpr std::ptrdiff_t slack = 128;
    appendOwnedRun(runs_, mapping, owner);
    runs_.back().age = static_cast<std::uint32_t>(requestsEnded);
    if (std::ssize(runs_) >= kept + slack) {
        runs_.erase(runs_.begin(), runs_.end() - kept);
    }
}

std::vector<OwnedRun> Trail::visible(std::uint64_t requestsEnded) const {
    std::vector<OwnedRun> shown;
    for (OwnedRun owned : runs_) {
        owned.age = static_cast<std::uint32_t>(requestsEnded) - owned.age;
        if (owned.age < trailRequests) {
            shown.push_back(owned);
        }
    }
    return shown;
}

} // namespace bouncescope
