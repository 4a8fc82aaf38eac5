#include "core/sources/trace/trace_event.h"

#include <algorithm>

namespace bouncescope {
namespace {

struct WireMessage {
    std::uint8_t type;
    MessageKind kind;
    std::string_view name;
};

/// The commonest first.
constexpr auto wireMessages = std::to_array<WireMessage>({
    {116, MessageKind::Tread, "READ"},        {118, MessageKind::Twrite, "WRITE"},
    {110, MessageKind::Twalk, "WALK"},        {120, MessageKind::Tclunk, "CLUNK"},
    {24, MessageKind::Tgetattr, "GETATTR"},   {12, MessageKind::Tlopen, "LOPEN"},
    {14, MessageKind::Tlcreate, "LCREATE"},   {30, MessageKind::Txattrwalk, "XATTRWALK"},
    {40, MessageKind::Treaddir, "READDIR"},   {8, MessageKind::Tstatfs, "STATFS"},
    {16, MessageKind::Tsymlink, "SYMLINK"},   {18, MessageKind::Tmknod, "MKNOD"},
    {20, MessageKind::Trename, "RENAME"},     {22, MessageKind::Treadlink, "READLINK"},
    {26, MessageKind::Tsetattr, "SETATTR"},   {32, MessageKind::Txattrcreate, "XATTRCREATE"},
    {50, MessageKind::Tfsync, "FSYNC"},       {52, MessageKind::Tlock, "LOCK"},
    {54, MessageKind::Tgetlock, "GETLOCK"},   {70, MessageKind::Tlink, "LINK"},
    {72, MessageKind::Tmkdir, "MKDIR"},       {74, MessageKind::Trenameat, "RENAMEAT"},
    {76, MessageKind::Tunlinkat, "UNLINKAT"}, {100, MessageKind::Tversion, "VERSION"},
    {102, MessageKind::Tauth, "AUTH"},        {104, MessageKind::Tattach, "ATTACH"},
    {108, MessageKind::Tflush, "FLUSH"},      {112, MessageKind::Topen, "OPEN"},
    {114, MessageKind::Tcreate, "CREATE"},    {122, MessageKind::Tremove, "REMOVE"},
    {124, MessageKind::Tstat, "STAT"},        {126, MessageKind::Twstat, "WSTAT"},
});

} // namespace

void TraceEvent::setDevice(std::string_view name) {
    name = name.substr(0, deviceText.size());
    deviceLength = static_cast<std::uint8_t>(name.size());
    std::ranges::transform(name, deviceText.begin(),
                           [](char letter) { return letter >= ' ' && letter <= '~' ? letter : '?'; });
}

bool joinListEntries(TraceEventKind kind, const ListArrays& arrays, std::vector<ListEntry>& entries) {
    const auto& [physical, bus, sizes] = arrays;
    const bool hasBus = kind == TraceEventKind::DmaMapList || isDmaSync(kind);
    const std::size_t count = hasBus ? bus.size() : physical.size();
    const auto isHuge = [](std::uint64_t size) { return size >= (4_GiB).count(); };
    if (count == 0 || (hasBus && sizes.size() != count) || (!isDmaSync(kind) && physical.size() < count) ||
        std::ranges::any_of(sizes, isHuge)) {
        return false;
    }
    entries.resize(count);
    for (std::size_t at = 0; at < count; ++at) {
        // An IOMMU merges entries. Then only the first of those that remain has a known physical address.
        const bool isKnown = physical.size() == count || (at == 0 && !physical.empty());
        entries[at] = {isKnown ? physical[at] : 0, hasBus ? bus[at] : 0, hasBus ? sizes[at] : 0};
    }
    return true;
}

TraceEventKind traceEventNamed(std::string_view name) {
    using Entry = std::pair<std::string_view, TraceEventKind>;
    static constexpr auto names =
        std::to_array<Entry>({{"copy", TraceEventKind::Copy},
                              {"map", TraceEventKind::Map},
                              {"map_ret", TraceEventKind::MapReturn},
                              {"unmap", TraceEventKind::Unmap},
                              {"swiotlb_bounced", TraceEventKind::Bounced},
                              {"9p_client_req", TraceEventKind::Request},
                              {"9p_client_res", TraceEventKind::Response},
                              {"dma_map_page", TraceEventKind::DmaMap},
                              {"dma_map_phys", TraceEventKind::DmaMap},
                              {"dma_unmap_page", TraceEventKind::DmaUnmap},
                              {"dma_unmap_phys", TraceEventKind::DmaUnmap},
                              {"dma_map_sg", TraceEventKind::DmaMapList},
                              {"dma_map_sg_err", TraceEventKind::DmaListError},
                              {"dma_unmap_sg", TraceEventKind::DmaUnmapList},
                              {"dma_sync_single_for_cpu", TraceEventKind::DmaSyncForCpu},
                              {"dma_sync_single_for_device", TraceEventKind::DmaSyncForDevice},
                              {"dma_sync_sg_for_cpu", TraceEventKind::DmaSyncListForCpu},
                              {"dma_sync_sg_for_device", TraceEventKind::DmaSyncListForDevice},
                              {"fuse_request_send", TraceEventKind::FuseRequest},
                              {"fuse_request_end", TraceEventKind::FuseResponse}});
    const auto* found = std::ranges::find(names, name, &Entry::first);
    return found != names.end() ? found->second : TraceEventKind::Other;
}

std::optional<MessageKind> messageNumbered(std::uint64_t type) {
    const auto* found = std::ranges::find(wireMessages, type, &WireMessage::type);
    return found != wireMessages.end() ? std::optional{found->kind} : std::nullopt;
}

std::optional<MessageKind> messageNamed(std::string_view name) {
    constexpr std::string_view prefix = "P9_T";
    if (!name.starts_with(prefix)) {
        return std::nullopt;
    }
    const auto* found = std::ranges::find(wireMessages, name.substr(prefix.size()), &WireMessage::name);
    return found != wireMessages.end() ? std::optional{found->kind} : std::nullopt;
}

std::optional<Direction> directionNumbered(std::uint64_t number) {
    constexpr std::array directions{Direction::Bidirectional, Direction::ToDevice, Direction::FromDevice};
    return number < directions.size() ? std::optional{directions.at(number)} : std::nullopt;
}

} // namespace bouncescope
