#pragma once

#include "core/machine/devices/share/script.h"
#include "core/machine/dma/mapping.h"

#include <vector>

namespace bouncescope {

/// Where one task's buffers lie. It uses the same ones for every request, as real tasks mostly do.
struct TaskBuffers {
    Address request;
    Address table;
    Address reply;
    Address payload;
    Bytes pageSize;
};

/// In the order in which virtio maps them.
void appendMappings(std::vector<Mapping>& mappings, const Message& message, const TaskBuffers& buffers);

/// Gives 9P2000.L messages the sizes that one kernel's client does.
class MessageSizer {
public:
    MessageSizer(Bytes msize, bool sizesBuffersByMessage)
        : msize_(msize), byMessage_(sizesBuffersByMessage) {}

    /// Room for the header of a read or a write, which the payload must leave free.
    static constexpr Bytes ioHeader = 24_B;

    [[nodiscard]] Message version() const;
    [[nodiscard]] Message attach(std::size_t userNameLength) const;
    /// With no name it only copies a handle.
    [[nodiscard]] Message walk(std::size_t nameLength = 0) const;
    [[nodiscard]] Message walkToMissing(std::size_t nameLength) const;
    [[nodiscard]] Message getattr() const;
    [[nodiscard]] Message clunk() const;
    [[nodiscard]] Message open() const;
    [[nodiscard]] Message create(std::size_t nameLength) const;
    /// The server has no such attribute.
    [[nodiscard]] Message xattrwalk(std::string_view name) const;
    [[nodiscard]] Message readdir(Bytes returned) const;
    [[nodiscard]] Message read(Bytes count, Bytes offset) const;
    [[nodiscard]] Message write(Bytes count, Bytes offset) const;

private:
    /// For a reply of a small or bounded size, whatever the size of a page.
    static constexpr Bytes fixedReplyRoom = 4_KiB;

    [[nodiscard]] Message plain(MessageKind kind, Bytes request, Bytes reply,
                                Bytes room = fixedReplyRoom) const;

    Bytes msize_;
    bool byMessage_;
};

} // namespace bouncescope
