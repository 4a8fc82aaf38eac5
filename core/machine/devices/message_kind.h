#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bouncescope {

/// What a request is: a 9p message, or one of the other traffic's units.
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
    BlockRead,
    BlockWrite,
    Receive,
    Dma, ///< a traced device's mappings, outside any 9p request
};

inline constexpr std::size_t messageKindCount = static_cast<std::size_t>(MessageKind::Dma) + 1;

/// A burst is our own grouping of a trace's mappings, and no request that the kernel made.
constexpr bool isBurst(MessageKind kind) {
    return kind == MessageKind::Dma;
}

/// It sets up the connection to a device, and says nothing about the workload.
constexpr bool isHandshake(MessageKind kind) {
    return kind == MessageKind::Tversion || kind == MessageKind::Tattach;
}

/// "ninep", "block", "network"; empty for a burst.
std::string_view driverOf(MessageKind kind);

/// "Twalk", "block_read", "receive"
std::string_view nameOf(MessageKind kind);

} // namespace bouncescope
