#pragma once

#include "core/machine/devices/ninep/client.h"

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

/// The messages of one system call or a few, which a program makes `times` over.
struct Call {
    Sequence messages; ///< never empty
    std::uint64_t times = 1;
    /// After an error the program gives up on these and closes its file.
    bool stopsAtError = false;
};

/// One task's pass through a 9p workload.
using Script = std::vector<Call>;

/// The tasks of a `read` share one file, which the first of them looks up.
Script scriptOf(const FileWorkload& workload, const NinepClient& client, bool firstTask);
std::uint64_t messageCount(const Script& script);

class ScriptCursor {
public:
    [[nodiscard]] bool atEnd(const Script& script) const { return call_ >= script.size(); }
    [[nodiscard]] Message current(const Script& script) const;
    void advance(const Script& script);
    /// An error ends the system call that met it.
    void abandonCall(const Script& script);
    /// Keeps as much of its place as makes sense when another kernel or mount rewrites the script.
    void carryOver(const Script& from, const Script& to);

private:
    void nextTime(const Script& script);

    std::size_t call_ = 0;
    std::uint64_t time_ = 0;
    std::size_t message_ = 0;
    std::uint64_t repeat_ = 0;
};

} // namespace bouncescope
