#pragma once

#include "core/base/units.h"
#include "core/machine/devices/message_kind.h"

#include <vector>

namespace bouncescope {

/// One exchange with the server, by the sizes of its buffers.
struct Message {
    MessageKind kind = MessageKind::Tversion;
    Bytes request;
    Bytes replyRoom; ///< offered to the server
    Bytes reply;     ///< what it writes there
    /// A payload that is mapped where it lies, page by page.
    Bytes payload;
    Bytes payloadUsed;
    Bytes payloadOffset;
};

/// The same message several times over; a payload moves on through its buffer.
struct Repeated {
    Message message;
    std::uint64_t times = 1;
};

using Sequence = std::vector<Repeated>;

/// One after the other.
Sequence operator+(Sequence first, const Sequence& second);

/// The messages of one system call or a few, which a program makes `times` over.
struct Call {
    Sequence messages; ///< never empty
    std::uint64_t times = 1;
    /// After an error the program gives up on these and closes its file.
    bool stopsAtError = false;
};

/// One task's pass through a file workload.
using Script = std::vector<Call>;

/// Without the calls and messages that happen no times, as a cursor needs it.
Script withoutEmptyCalls(Script script);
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
