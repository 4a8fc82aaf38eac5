#include "core/machine/dma/mapping.h"

#include "core/base/format.h"

#include <fmt/format.h>

#include <array>

namespace bouncescope {

std::string_view nameOf(Direction direction) {
    constexpr std::array names{"both ways", "to device", "from device"};
    return names.at(static_cast<std::size_t>(direction));
}

std::string_view nameOf(BufferRole role) {
    constexpr std::array names{"request", "reply", "payload", "descriptors"};
    return names.at(static_cast<std::size_t>(role));
}

std::string_view nameOf(Route route) {
    constexpr std::array names{"direct", "bounced", "one-off pool", "failed"};
    return names.at(static_cast<std::size_t>(route));
}

std::string_view nameOf(BounceReason reason) {
    constexpr std::array<std::string_view, bounceReasonCount> names{
        "", "forced", "mask", "encrypted", "kmalloc", "xen", "untrusted", "restricted"};
    return names.at(static_cast<std::size_t>(reason));
}

std::string_view clauseFor(BounceReason reason) {
    constexpr std::array<std::string_view, bounceReasonCount> clauses{
        "",
        "the kernel forces it",
        "the buffer is out of its reach",
        "memory is encrypted",
        "the buffer is small, and the device is not coherent",
        "the buffer's pages are not adjacent in machine memory",
        "the device is untrusted, and the buffer is not whole pages",
        "the device has a restricted pool"};
    return clauses.at(static_cast<std::size_t>(reason));
}

std::string_view nameOf(FailureCause cause) {
    constexpr std::array names{"",        "exhausted",        "fragmented",    "oversized",
                               "no_pool", "address_overflow", "private_memory"};
    return names.at(static_cast<std::size_t>(cause));
}

std::string_view labelOf(FailureCause cause) {
    constexpr std::array labels{"",        "exhausted",    "fragmented",    "oversized",
                                "no pool", "out of reach", "private memory"};
    return labels.at(static_cast<std::size_t>(cause));
}

std::string explain(const MappingFailure& failure) {
    const std::string size = formatBytes(failure.size);
    const std::string needed = formatCountOf(failure.neededSlots, "slot");
    switch (failure.cause) {
    case FailureCause::Exhausted:
        return fmt::format("Exhausted: {} needs {}, and {} of {} are in use.", size, needed,
                           formatCount(failure.usedSlots), formatCount(failure.poolSlots));
    case FailureCause::Fragmented:
        return fmt::format("Fragmented: {} needs {} in a row. {} are free, but the longest run is {}{}.",
                           size, needed, formatCount(failure.poolSlots - failure.usedSlots),
                           failure.largestFreeRun,
                           failure.largestFreeRun >= failure.neededSlots ? ", and misaligned" : "");
    case FailureCause::Oversized:
        return fmt::format("Oversized: {} does not fit one segment of {}, however large the pool.", size,
                           formatBytes(slotSize * failure.segment));
    case FailureCause::NoPool:
        return "No pool: the device cannot reach the buffer, and there is nowhere to bounce it.";
    case FailureCause::AddressOverflow:
        return "Out of reach: the pool itself lies beyond the addresses that the device can use.";
    case FailureCause::PrivateMemory:
        return "Private memory: the page is not shared and was not bounced, so the host cannot use it.";
    case FailureCause::None:
        break;
    }
    return {};
}

} // namespace bouncescope
