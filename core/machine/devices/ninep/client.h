#pragma once

#include "core/machine/devices/ninep/message.h"
#include "core/machine/devices/ninep/mount_options.h"

namespace bouncescope {

/// The messages that the kernel's 9p file system sends for each system call, with cold caches.
class NinepClient {
public:
    NinepClient(const KernelBehaviour& kernel, const MountOptions& options, Bytes page, bool pageSizedIounit);

    [[nodiscard]] Sequence mount() const;
    /// Sent for the first user of a new mount.
    [[nodiscard]] Message firstUse() const { return sizes_.attach(0); }

    /// What `ls -l` learns about a name: its attributes, and that it has no access list.
    [[nodiscard]] Sequence statEntry(std::size_t nameLength) const;
    [[nodiscard]] Sequence statAndOpenDirectory(std::size_t nameLength) const;
    /// Up to the first empty reply.
    [[nodiscard]] Sequence readDirectory(std::uint64_t entries, std::size_t nameLength) const;
    /// The program asks once more before it closes.
    [[nodiscard]] Sequence closeDirectory() const;

    [[nodiscard]] Sequence openFile(std::size_t nameLength) const;
    /// A file that another task holds open needs no lookup, and its handle stays.
    [[nodiscard]] Sequence openAgain() const { return {{sizes_.walk()}, {sizes_.open()}}; }
    [[nodiscard]] Sequence closeAgain() const { return {{sizes_.clunk()}}; }
    [[nodiscard]] Sequence createFile(std::size_t nameLength) const;
    /// One read() or write() of a buffer that starts `offset` into a page.
    [[nodiscard]] Sequence read(Bytes size, Bytes offset) const;
    [[nodiscard]] Sequence write(Bytes size, Bytes offset) const;
    /// With a data cache, what reading `total` of a longer file in calls of `block` sends instead.
    [[nodiscard]] Sequence readAhead(Bytes total, Bytes block) const;
    [[nodiscard]] Sequence closeFile(Bytes written) const;

    [[nodiscard]] bool cachesData() const { return options_.cachesReads; }
    /// Written data stays in the page cache beyond close().
    [[nodiscard]] bool delaysWriteback() const { return options_.cachesWrites && !kernel_.flushesOnClose; }

private:
    using Transfer = Message (MessageSizer::*)(Bytes count, Bytes offset) const;

    [[nodiscard]] Sequence lookUp(std::size_t nameLength) const;
    [[nodiscard]] Sequence release() const;
    [[nodiscard]] Sequence transfer(Transfer message, Bytes size, Bytes offset, bool pageByPage) const;

    KernelBehaviour kernel_;
    MountOptions options_;
    Bytes page_;
    Bytes msize_;
    MessageSizer sizes_;
    Bytes largestTransfer_;
};

} // namespace bouncescope
