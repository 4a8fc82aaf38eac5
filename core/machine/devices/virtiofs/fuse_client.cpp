#include "core/machine/devices/virtiofs/fuse_client.h"

#include "core/machine/devices/virtio_ring.h"

#include <algorithm>

namespace bouncescope {
namespace {

// The sizes of the arguments are measured, in the recordings of 6.12 and 7.3.
constexpr Bytes fuseIoArguments = 40_B;
constexpr Bytes fuseEntryReply = 128_B;
constexpr Bytes fuseOpenReply = 16_B;
/// Read from source: the pages must fit the ring, beside two headers and two sets of arguments.
constexpr std::uint64_t mostFusePages = ringEntries - 4;
/// Assumed: what the server allows in one request.
constexpr Bytes largestFuseRequest = 1_MiB;
/// Measured: the buffer in which the C library asks for a directory's entries.
constexpr Bytes directoryBuffer = 32_KiB;
/// Fitted to the recordings: the widest window, unless the kernel widens it for a larger read().
constexpr Bytes fuseReadahead = 128_KiB;

Message fuseMessage(MessageKind kind, Bytes arguments, Bytes reply = 0_B) {
    return {.kind = kind, .request = arguments, .replyRoom = reply, .reply = reply};
}

/// An error is told in the header alone.
Message failing(Message message) {
    message.reply = 0_B;
    return message;
}

Message fuseLookUp(std::size_t nameLength) {
    return fuseMessage(MessageKind::FuseLookup, Bytes{nameLength + 1}, fuseEntryReply);
}

Message fuseClose(MessageKind kind) {
    return fuseMessage(kind, 24_B);
}

// dd moves its file to another descriptor and closes the first, so a flush follows the open too.

Sequence fuseOpenFile(std::size_t nameLength) {
    return {{fuseLookUp(nameLength)},
            {fuseMessage(MessageKind::FuseOpen, 8_B, fuseOpenReply)},
            {fuseClose(MessageKind::FuseFlush)}};
}

Sequence fuseCreateFile(std::size_t nameLength) {
    return {
        {failing(fuseLookUp(nameLength))},
        {fuseMessage(MessageKind::FuseCreate, 16_B + Bytes{nameLength + 1}, fuseEntryReply + fuseOpenReply)},
        {fuseClose(MessageKind::FuseFlush)}};
}

Sequence fuseCloseFile() {
    return {{fuseClose(MessageKind::FuseFlush)}, {fuseClose(MessageKind::FuseRelease)}};
}

/// A name with its file's attributes.
Bytes listedEntrySize(std::size_t nameLength) {
    return fuseEntryReply + 24_B + Bytes{roundUp(nameLength, 8)};
}

} // namespace

FuseClient::FuseClient(const KernelBehaviour& kernel, Bytes page)
    : page_(page), largestPayload_(std::min(page * mostFusePages, largestFuseRequest)),
      listingRoom_(kernel.fuseListsByCallersBuffer ? std::max(directoryBuffer, page) : page),
      listsInOnePiece_(kernel.fuseListsInOnePiece), widensReadahead_(kernel.fuseWidensReadahead) {}

Message FuseClient::init() {
    return fuseMessage(MessageKind::FuseInit, 64_B, 64_B);
}

Script FuseClient::scriptOf(const FileWorkload& workload) const {
    Script script;
    switch (workload.job) {
    case FileJob::List:
        script = listing(workload.entries);
        break;
    case FileJob::Read:
        script = withFile(fuseOpenFile(readNameLength), {{readAhead(workload.size, workload.block), 1, true}},
                          fuseCloseFile());
        break;
    case FileJob::Write:
        script = withFile(fuseCreateFile(writtenNameLength),
                          inBlocks(workload, [this](Bytes size) { return write(size); }), fuseCloseFile());
        break;
    case FileJob::SmallFiles:
        script = forEachFile(workload, [&](std::size_t nameLength) {
            return fuseCreateFile(nameLength) + write(workload.size) + fuseCloseFile();
        });
        break;
    }
    return withoutEmptyCalls(std::move(script));
}

std::uint64_t FuseClient::entriesIn(const Message& message) {
    return message.kind == MessageKind::FuseReaddirplus
               ? (message.reply + message.payloadUsed) / listedEntrySize(entryNameLength)
               : 0;
}

Script FuseClient::listing(std::uint64_t entries) const {
    // The server has no extended attributes, so ls asks for a security label only once.
    const Bytes labelName{std::string_view("security.selinux").size() + 1};
    const Sequence open{{fuseMessage(MessageKind::FuseGetattr, 16_B, 104_B)},
                        {fuseLookUp(directoryNameLength)},
                        {failing(fuseMessage(MessageKind::FuseGetxattr, 8_B + labelName, 255_B))},
                        {fuseMessage(MessageKind::FuseOpendir, 8_B, fuseOpenReply)}};
    const Bytes entrySize = listedEntrySize(entryNameLength);
    const Bytes dotEntries = listedEntrySize(1) + listedEntrySize(2);
    const std::uint64_t inFirst = std::min(entries, (listingRoom_ - dotEntries) / entrySize);
    const std::uint64_t perReply = listingRoom_ / entrySize;
    const std::uint64_t rest = entries - inFirst;
    const Sequence read{{readDirectory(dotEntries + entrySize * inFirst)},
                        {readDirectory(entrySize * perReply), rest / perReply},
                        {readDirectory(entrySize * (rest % perReply)), rest % perReply > 0 ? 1U : 0U},
                        {readDirectory(0_B)}};
    return withFile(open, {{read, 1, true}}, {{fuseClose(MessageKind::FuseReleasedir)}});
}

Message FuseClient::readDirectory(Bytes returned) const {
    Message message = fuseMessage(MessageKind::FuseReaddirplus, fuseIoArguments);
    (listsInOnePiece_ ? message.replyRoom : message.payload) = listingRoom_;
    (listsInOnePiece_ ? message.reply : message.payloadUsed) = returned;
    return message;
}

Sequence FuseClient::readAhead(Bytes total, Bytes block) const {
    const Bytes asked = widensReadahead_ ? std::min({block, total, largestPayload_}) : 0_B;
    const std::uint64_t widest = divideUp(std::max(fuseReadahead, asked).count(), page_.count());
    return inWindows(total, block, page_, widest, [](Bytes size) {
        return Message{
            .kind = MessageKind::FuseRead, .request = fuseIoArguments, .payload = size, .payloadUsed = size};
    });
}

Sequence FuseClient::write(Bytes size) const {
    const auto message = [](Bytes payload) {
        Message written = fuseMessage(MessageKind::FuseWrite, fuseIoArguments, 8_B);
        written.payload = written.payloadUsed = payload;
        return written;
    };
    const Bytes rest = size % largestPayload_;
    return {{message(largestPayload_), size / largestPayload_}, {message(rest), rest > 0_B ? 1U : 0U}};
}

} // namespace bouncescope
