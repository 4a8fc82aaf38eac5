#include "core/machine/devices/share/file_workload.h"

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

constexpr WorkloadParameter<std::uint64_t> listedEntries{
    {"entries", "Files in the listed directory", SettingType::Count, 100, 0, 100'000'000, false}};
constexpr WorkloadParameter<std::uint64_t> createdFiles{
    {"files", "Files to create and write", SettingType::Count, 20, 1, 100'000'000, false}};

} // namespace

std::vector<WorkloadKind> fileWorkloadKinds() {
    return {{"ls", "ls -l", {&listedEntries}},
            {"read", "read", {&transfer::size, &transfer::block, &transfer::offset}},
            {"write", "write", {&transfer::size, &transfer::block, &transfer::offset}},
            {"small-files", "small-files", {&createdFiles, &transfer::size, &transfer::offset}, 512_B}};
}

FileWorkload fileWorkloadOf(const WorkloadSpec& spec) {
    // The kinds stand in the order of the jobs.
    const auto job = static_cast<FileJob>(&workloadKindOf(spec) - deviceKindOf(spec).workloads.data());
    return {job,
            spec[listedEntries],
            spec[createdFiles],
            spec[transfer::size],
            spec[transfer::block],
            spec[transfer::offset]};
}

Script inBlocks(const FileWorkload& workload, const std::function<Sequence(Bytes size)>& call) {
    const Bytes rest = workload.size % workload.block;
    return {{call(workload.block), workload.size / workload.block, true},
            {call(rest), rest > 0_B ? 1U : 0U, true}};
}

Script withFile(const Sequence& open, Script body, const Sequence& close) {
    body.insert(body.begin(), {open});
    body.push_back({close});
    return body;
}

Script forEachFile(const FileWorkload& workload,
                   const std::function<Sequence(std::size_t nameLength)>& call) {
    Script script;
    std::size_t nameLength = 2;
    for (std::uint64_t first = 1; first <= workload.files; first *= 10, ++nameLength) {
        script.push_back({call(nameLength), std::min(workload.files + 1, first * 10) - first});
    }
    return script;
}

Sequence inWindows(Bytes total, Bytes block, Bytes page, std::uint64_t widest,
                   const std::function<Message(Bytes size)>& read) {
    const std::uint64_t needed = divideUp(total.count(), page.count());
    std::uint64_t window = std::bit_ceil(divideUp(std::min(block, total).count(), page.count()));
    window = window <= widest / 32 ? window * 4 : (window <= widest / 4 ? window * 2 : widest);
    // The window widens as reading goes on, and stays one window ahead of the reader.
    Sequence sequence;
    std::uint64_t start = 0;
    for (; window < widest && start < needed;
         window = std::min(widest, window * (window < widest / 16 ? 4 : 2))) {
        sequence.push_back({read(page * window)});
        start += window;
    }
    const std::uint64_t times = divideUp(needed - std::min(start, needed), window) + 1;
    return sequence + Sequence{{read(page * window), times}};
}

} // namespace bouncescope
