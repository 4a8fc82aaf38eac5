#pragma once

#include "core/machine/devices/device_kind.h"
#include "core/machine/devices/share/script.h"

#include <functional>

namespace bouncescope {

enum class FileJob { List, Read, Write, SmallFiles };

/// What one task does with the files of a shared folder.
struct FileWorkload {
    FileJob job = FileJob::List;
    std::uint64_t entries = 0;
    std::uint64_t files = 0;
    Bytes size;
    Bytes block;
    Bytes offset;
};

// The names' lengths are those of the recordings: "dir", "file-0000.txt", "data", "new".
inline constexpr std::size_t directoryNameLength = 3;
inline constexpr std::size_t entryNameLength = 13;
inline constexpr std::size_t readNameLength = 4;
inline constexpr std::size_t writtenNameLength = 3;

/// Every driver of a shared folder has the same.
std::vector<WorkloadKind> fileWorkloadKinds();
FileWorkload fileWorkloadOf(const WorkloadSpec& spec);

/// One read() or write() for each block of the workload, given the messages for one of a size.
Script inBlocks(const FileWorkload& workload, const std::function<Sequence(Bytes size)>& call);
Script withFile(const Sequence& open, Script body, const Sequence& close);
/// The small files are called "f1", "f2" and so on.
Script forEachFile(const FileWorkload& workload, const std::function<Sequence(std::size_t nameLength)>& call);
/// What the page cache's readahead asks for when `total` of a longer file is read in calls of `block`.
Sequence inWindows(Bytes total, Bytes block, Bytes page, std::uint64_t widestPages,
                   const std::function<Message(Bytes size)>& read);

} // namespace bouncescope
