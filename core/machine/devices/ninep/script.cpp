#include "core/machine/devices/ninep/script.h"

#include <algorithm>

namespace bouncescope {
namespace {

// The names' lengths are those of the recordings: "dir", "file-0000.txt", "data", "new", "f1".
constexpr std::size_t directoryNameLength = 3;
constexpr std::size_t entryNameLength = 13;
constexpr std::size_t readNameLength = 4;
constexpr std::size_t writtenNameLength = 3;

Script listing(const FileWorkload& workload, const NinepClient& client) {
    return {{client.statAndOpenDirectory(directoryNameLength) +
             client.readDirectory(workload.entries, entryNameLength)},
            {client.statEntry(entryNameLength), workload.entries},
            {client.closeDirectory()}};
}

Script inBlocks(const FileWorkload& workload, const NinepClient& client,
                Sequence (NinepClient::*call)(Bytes, Bytes) const) {
    const Bytes rest = workload.size % workload.block;
    return {{(client.*call)(workload.block, workload.offset), workload.size / workload.block, true},
            {(client.*call)(rest, workload.offset), rest > 0_B ? 1U : 0U, true}};
}

Script withFile(const Sequence& open, Script body, const Sequence& close) {
    body.insert(body.begin(), {open});
    body.push_back({close});
    return body;
}

Script reading(const FileWorkload& workload, const NinepClient& client, bool firstTask) {
    return withFile(firstTask ? client.openFile(readNameLength) : client.openAgain(),
                    client.cachesData() ? Script{{client.readAhead(workload.size, workload.block), 1, true}}
                                        : inBlocks(workload, client, &NinepClient::read),
                    firstTask ? client.closeFile(0_B) : client.closeAgain());
}

Script writing(const FileWorkload& workload, const NinepClient& client) {
    return withFile(client.createFile(writtenNameLength), inBlocks(workload, client, &NinepClient::write),
                    client.closeFile(workload.size));
}

Script smallFiles(const FileWorkload& workload, const NinepClient& client) {
    const Bytes size = workload.size;
    Script script;
    std::size_t nameLength = 2;
    for (std::uint64_t first = 1; first <= workload.files; first *= 10, ++nameLength) {
        script.push_back(
            {client.createFile(nameLength) + client.write(size, workload.offset) + client.closeFile(size),
             std::min(workload.files + 1, first * 10) - first});
    }
    return script;
}

Script draftScript(const FileWorkload& workload, const NinepClient& client, bool firstTask) {
    switch (workload.job) {
    case FileJob::List:
        return listing(workload, client);
    case FileJob::Read:
        return reading(workload, client, firstTask);
    case FileJob::Write:
        return writing(workload, client);
    case FileJob::SmallFiles:
        break;
    }
    return smallFiles(workload, client);
}

} // namespace

Script scriptOf(const FileWorkload& workload, const NinepClient& client, bool firstTask) {
    Script script = draftScript(workload, client, firstTask);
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
