#pragma once

#include "core/machine/devices/message_kind.h"
#include "core/machine/dma/mapping.h"

#include <array>
#include <optional>

namespace bouncescope {

enum class TraceEventKind : std::uint8_t {
    Other, ///< of no use here but for its time
    Lost,  ///< the buffer dropped `size` events; 0 if it does not say how many
    Request,
    Response,
    Bounced,
    // The kprobes of tools/record and bouncescope-capture.
    Map,
    MapReturn,
    Unmap,
    Copy,
};

/// The address that swiotlb_tbl_map_single() returns when it fails.
inline constexpr std::uint64_t failedMapAddress = ~std::uint64_t{0};

/// One event, whichever form of trace it came from. It holds no pointer, so it can go through a pipe.
struct TraceEvent {
    Nanoseconds time{};
    std::uint64_t address = 0; ///< the original buffer's, the bounce buffer's, or the 9p client's
    std::uint64_t size = 0;
    std::uint64_t pool = 0;
    std::uint64_t mask = 0; ///< the device's DMA mask, or a map's alignment
    std::uint32_t pid = 0;
    CpuId cpu = 0;
    std::uint16_t tag = 0;
    TraceEventKind kind = TraceEventKind::Other;
    MessageKind message = MessageKind::Dma;
    Direction direction = Direction::Bidirectional;
    bool forced = false;
    bool errorReply = false;
    std::uint8_t deviceLength = 0;
    std::array<char, 42> deviceText{};

    /// Cuts a long name short, and replaces what is not printable ASCII.
    void setDevice(std::string_view name);
    [[nodiscard]] std::string_view device() const { return {deviceText.data(), deviceLength}; }
};

/// By the event's name: "9p_client_req", "map_ret".
TraceEventKind traceEventNamed(std::string_view name);
/// By the protocol's number for a request.
std::optional<MessageKind> messageNumbered(std::uint64_t type);
/// By the tracepoints' spelling: "P9_TWALK".
std::optional<MessageKind> messageNamed(std::string_view name);
/// The kernel's enum dma_data_direction.
std::optional<Direction> directionNumbered(std::uint64_t number);

} // namespace bouncescope
