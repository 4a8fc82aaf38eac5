#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bouncescope {

/// What a request is: a 9p message, a FUSE request of virtio-fs, or one of the other traffic's units.
enum class MessageKind : std::uint8_t {
    Tversion,
    Tattach,
    Twalk,
    Tgetattr,
    Tclunk,
    Tlopen,
    Tlcreate,
    Txattrwalk,
    Treaddir,
    Tread,
    Twrite,
    // Seen only in real traces.
    Tstatfs,
    Tsymlink,
    Tmknod,
    Trename,
    Treadlink,
    Tsetattr,
    Txattrcreate,
    Tfsync,
    Tlock,
    Tgetlock,
    Tlink,
    Tmkdir,
    Trenameat,
    Tunlinkat,
    Tauth,
    Tflush,
    Topen,
    Tcreate,
    Tremove,
    Tstat,
    Twstat,
    // In the order of their opcodes.
    FuseLookup,
    FuseForget,
    FuseGetattr,
    FuseSetattr,
    FuseReadlink,
    FuseSymlink,
    FuseMknod,
    FuseMkdir,
    FuseUnlink,
    FuseRmdir,
    FuseRename,
    FuseLink,
    FuseOpen,
    FuseRead,
    FuseWrite,
    FuseStatfs,
    FuseRelease,
    FuseFsync,
    FuseSetxattr,
    FuseGetxattr,
    FuseListxattr,
    FuseRemovexattr,
    FuseFlush,
    FuseInit,
    FuseOpendir,
    FuseReaddir,
    FuseReleasedir,
    FuseFsyncdir,
    FuseGetlk,
    FuseSetlk,
    FuseSetlkw,
    FuseAccess,
    FuseCreate,
    FuseInterrupt,
    FuseBmap,
    FuseDestroy,
    FuseIoctl,
    FusePoll,
    FuseNotifyReply,
    FuseBatchForget,
    FuseFallocate,
    FuseReaddirplus,
    FuseRename2,
    FuseLseek,
    FuseCopyFileRange,
    FuseSetupmapping,
    FuseRemovemapping,
    FuseSyncfs,
    FuseTmpfile,
    FuseStatx,
    FuseCopyFileRange64,
    FuseOther, ///< an opcode newer than this list
    BlockRead,
    BlockWrite,
    Receive,
    Transmit,
    Dma, ///< a traced device's mappings, outside any 9p request
};

inline constexpr std::size_t messageKindCount = static_cast<std::size_t>(MessageKind::Dma) + 1;

/// A burst is our own grouping of a trace's mappings, and no request that the kernel made.
constexpr bool isBurst(MessageKind kind) {
    return kind == MessageKind::Dma;
}

/// It sets up the connection to a device, and says nothing about the workload.
constexpr bool isHandshake(MessageKind kind) {
    return kind == MessageKind::Tversion || kind == MessageKind::Tattach || kind == MessageKind::FuseInit;
}

/// Without a prefix that all of its device's requests share, for a narrow column: "LOOKUP".
std::string_view shortNameOf(MessageKind kind);

/// FuseOther for a number that is not known.
MessageKind fuseKindOf(std::uint64_t opcode);

/// "ninep", "virtiofs", "block", "network"; empty for a burst.
std::string_view driverOf(MessageKind kind);

/// "Twalk", "FUSE_LOOKUP", "block_read", "receive"
std::string_view nameOf(MessageKind kind);

} // namespace bouncescope
