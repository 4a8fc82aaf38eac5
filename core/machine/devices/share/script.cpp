#include "core/machine/devices/share/script.h"

#include <algorithm>

namespace bouncescope {

Sequence operator+(Sequence first, const Sequence& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Script withoutEmptyCalls(Script script) {
    for (Call& call : script) {
        std::erase_if(call.messages, [](const Repeated& repeated) { return repeated.times == 0; });
    }
    std::erase_if(script, [](const Call& call) { return call.times == 0 || call.messages.empty(); });
    return script;
}

std::uint64_t messageCount(const Script& script) {
    std::uint64_t count = 0;
    for (const Call& call : script) {
        for (const Repeated& repeated : call.messages) {
            count += call.times * repeated.times;
        }
    }
    return count;
}

Message ScriptCursor::current(const Script& script) const {
    // Bounds a task's buffer, which cached and very large transfers would otherwise outgrow.
    constexpr Bytes bufferSpan = 1_MiB;
    Message message = script[call_].messages[message_].message;
    if (message.kind != MessageKind::Treaddir) {
        message.payloadOffset = (message.payloadOffset + message.payload * repeat_) % bufferSpan;
    }
    return message;
}

void ScriptCursor::advance(const Script& script) {
    const Sequence& messages = script[call_].messages;
    if (++repeat_ < messages[message_].times) {
        return;
    }
    repeat_ = 0;
    if (++message_ == messages.size()) {
        nextTime(script);
    }
}

void ScriptCursor::nextTime(const Script& script) {
    message_ = 0;
    repeat_ = 0;
    if (++time_ == script[call_].times) {
        time_ = 0;
        ++call_;
    }
}

void ScriptCursor::abandonCall(const Script& script) {
    if (script[call_].stopsAtError) {
        *this = {};
        call_ = script.size() - 1;
    } else {
        nextTime(script);
    }
}

void ScriptCursor::carryOver(const Script& from, const Script& to) {
    if (atEnd(from)) {
        call_ = to.size();
    } else if (from.size() != to.size() || time_ >= to[call_].times) {
        *this = {};
    } else if (message_ >= to[call_].messages.size() || repeat_ >= to[call_].messages[message_].times) {
        message_ = 0;
        repeat_ = 0;
    }
}

} // namespace bouncescope
