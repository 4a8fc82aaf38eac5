#include "core/machine/devices/ninep/message.h"

#include "core/machine/devices/virtio_ring.h"
#include "core/machine/dma/scatter.h"

namespace bouncescope {
namespace {

constexpr Bytes largestInlinePayload = 1_KiB;
constexpr Bytes ioRequest = 23_B;
/// The size of an error reply, and of the header of a reply that carries data.
constexpr Bytes shortReply = 11_B;

} // namespace

void appendMappings(std::vector<Mapping>& mappings, const Message& message, const TaskBuffers& buffers) {
    const Address payload = buffers.payload + message.payloadOffset;
    const bool sends = message.kind == MessageKind::Twrite;
    appendPages(mappings, buffers.request, message.request, Direction::ToDevice, BufferRole::Request,
                buffers.pageSize);
    appendPages(mappings, payload, sends ? message.payload : 0_B, Direction::ToDevice, BufferRole::Payload,
                buffers.pageSize);
    appendPages(mappings, buffers.reply, message.replyRoom, Direction::FromDevice, BufferRole::Reply,
                buffers.pageSize);
    appendPages(mappings, payload, sends ? 0_B : message.payload, Direction::FromDevice, BufferRole::Payload,
                buffers.pageSize);
    appendDescriptorTable(mappings, buffers.table);
}

Message MessageSizer::plain(MessageKind kind, Bytes request, Bytes reply, Bytes room) const {
    return {kind, request, byMessage_ ? room : msize_, reply};
}

Message MessageSizer::version() const {
    return plain(MessageKind::Tversion, 21_B, 21_B);
}

Message MessageSizer::attach(std::size_t userNameLength) const {
    return plain(MessageKind::Tattach, Bytes{23 + userNameLength}, 20_B);
}

Message MessageSizer::walk(std::size_t nameLength) const {
    if (nameLength == 0) {
        return plain(MessageKind::Twalk, 17_B, 9_B, shortReply);
    }
    return plain(MessageKind::Twalk, Bytes{19 + nameLength}, 22_B, 22_B);
}

Message MessageSizer::walkToMissing(std::size_t nameLength) const {
    Message message = walk(nameLength);
    message.reply = shortReply;
    return message;
}

Message MessageSizer::getattr() const {
    return plain(MessageKind::Tgetattr, 19_B, 160_B);
}

Message MessageSizer::clunk() const {
    return plain(MessageKind::Tclunk, 11_B, 7_B);
}

Message MessageSizer::open() const {
    return plain(MessageKind::Tlopen, 15_B, 24_B);
}

Message MessageSizer::create(std::size_t nameLength) const {
    return plain(MessageKind::Tlcreate, Bytes{25 + nameLength}, 24_B);
}

Message MessageSizer::xattrwalk(std::string_view name) const {
    return plain(MessageKind::Txattrwalk, Bytes{17 + name.size()}, shortReply);
}

Message MessageSizer::readdir(Bytes returned) const {
    constexpr Bytes bookkeeping = 16_B;
    return {MessageKind::Treaddir, ioRequest, shortReply, shortReply,
            msize_ - ioHeader,     returned,  bookkeeping};
}

Message MessageSizer::read(Bytes count, Bytes offset) const {
    if (count <= largestInlinePayload) {
        return plain(MessageKind::Tread, ioRequest, shortReply + count, shortReply + count);
    }
    return {MessageKind::Tread, ioRequest, shortReply, shortReply, count, count, offset};
}

Message MessageSizer::write(Bytes count, Bytes offset) const {
    if (count <= largestInlinePayload) {
        return plain(MessageKind::Twrite, ioRequest + count, shortReply);
    }
    return {MessageKind::Twrite, ioRequest, fixedReplyRoom, shortReply, count, count, offset};
}

} // namespace bouncescope
