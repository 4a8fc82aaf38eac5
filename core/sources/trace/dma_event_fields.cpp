#include "core/sources/trace/dma_event_fields.h"

#include "core/base/text.h"

#include <algorithm>
#include <charconv>

namespace bouncescope {
namespace {

/// "0x" makes it hexadecimal, whatever `base` says.
std::optional<std::uint64_t> dmaNumberIn(std::string_view text, int base = 10) {
    if (text.starts_with("0x")) {
        text.remove_prefix(2);
        base = 16;
    }
    std::uint64_t value = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return result.ec == std::errc{} && result.ptr == text.data() + text.size() ? std::optional{value}
                                                                               : std::nullopt;
}

/// The kernel prints "{0x1000,0x800}" and trace-cmd "4096 2048". Where trace-cmd cannot parse the event's
/// format it prints the bytes, "ARRAY[00, 10, 00, 00]", which are taken as little-endian.
std::optional<std::vector<std::uint64_t>> dmaArrayIn(std::string_view text, std::size_t elementSize) {
    constexpr std::string_view bytesMark = "ARRAY[";
    constexpr std::string_view separators = "{}], \t";
    const bool inBytes = text.starts_with(bytesMark);
    text.remove_prefix(inBytes ? bytesMark.size() : 0);
    const std::size_t wordsInElement = inBytes ? elementSize : 1;
    std::vector<std::uint64_t> elements;
    std::size_t words = 0;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos; ++words) {
        const std::size_t end = text.find_first_of(separators, start);
        const auto number = dmaNumberIn(text.substr(start, end - start), inBytes ? 16 : 10);
        if (!number) {
            return std::nullopt;
        }
        elements.resize(words / wordsInElement + 1);
        elements.back() |= *number << (8 * (words % wordsInElement));
        start = text.find_first_not_of(separators, end);
    }
    return words % wordsInElement == 0 ? std::optional{std::move(elements)} : std::nullopt;
}

/// "DEVICE NAME=VALUE NAME=VALUE", where a value may hold blanks.
class DmaFields {
public:
    explicit DmaFields(std::string_view text) {
        for (std::size_t equals = text.rfind('=');
             equals != std::string_view::npos && count_ < fields_.size(); equals = text.rfind('=')) {
            const std::size_t start = text.find_last_of(" \t", equals) + 1;
            fields_.at(count_++) = {text.substr(start, equals - start), trimmed(text.substr(equals + 1))};
            text = text.substr(0, start);
        }
        device_ = find("device").value_or(trimmed(text));
    }

    [[nodiscard]] std::string_view device() const { return device_; }

    [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
        for (std::size_t at = 0; at < count_; ++at) {
            if (fields_.at(at).first == name) {
                return fields_.at(at).second;
            }
        }
        return std::nullopt;
    }

    /// A raw report has the name of the field, which is not always the one that the kernel prints.
    [[nodiscard]] std::string_view value(std::string_view printed, std::string_view raw = {}) const {
        const auto found = find(printed);
        return found || raw.empty() ? found.value_or("") : find(raw).value_or("");
    }

private:
    std::array<std::pair<std::string_view, std::string_view>, 12> fields_;
    std::size_t count_ = 0;
    std::string_view device_;
};

std::optional<Direction> dmaDirectionIn(std::string_view text) {
    constexpr std::array<std::string_view, 3> names{"BIDIRECTIONAL", "TO_DEVICE", "FROM_DEVICE"};
    const auto named = static_cast<std::uint64_t>(std::ranges::find(names, text) - names.begin());
    return directionNumbered(dmaNumberIn(text).value_or(named));
}

bool readDmaBuffer(const DmaFields& fields, TraceEvent& event) {
    const auto bus = dmaNumberIn(fields.value("dma_addr", "addr"), 16);
    const auto size = dmaNumberIn(fields.value("size"));
    const auto physical = dmaNumberIn(fields.value("phys_addr"), 16);
    event.busAddress = bus.value_or(0);
    event.size = size.value_or(0);
    event.address = physical.value_or(0);
    return bus && size && (physical || event.kind != TraceEventKind::DmaMap);
}

/// The kernel prints "128/300", with " [TRUNCATED]" after it, for a list that it has cut short.
std::uint64_t dmaListLengthIn(std::string_view text) {
    text.remove_prefix(text.find('/') + 1);
    return dmaNumberIn(text.substr(0, text.find(' '))).value_or(0);
}

bool readDmaList(const DmaFields& fields, TraceEvent& event, std::vector<ListEntry>& entries) {
    // A failed list's physical addresses are printed as "dma_addrs".
    const bool failed = event.kind == TraceEventKind::DmaListError;
    const auto physical = dmaArrayIn(fields.value("phys_addrs", failed ? "dma_addrs" : "addrs"), 8);
    const auto bus = dmaArrayIn(failed ? "" : fields.value("dma_addrs"), 8);
    const auto sizes = dmaArrayIn(fields.value("sizes", "lengths"), 4);
    if (!physical || !bus || !sizes) {
        return false;
    }
    event.size = dmaListLengthIn(fields.value("ents", "full_ents"));
    return joinListEntries(event.kind, {*physical, *bus, *sizes}, entries);
}

} // namespace

bool readDmaFields(std::string_view text, TraceEvent& event, std::vector<ListEntry>& entries) {
    const DmaFields fields(text);
    const auto direction = dmaDirectionIn(fields.value("dir"));
    const auto attributes = fields.find("attrs");
    // The attributes come last, so a line that has them is whole.
    if (!direction || fields.device().empty() || (!attributes && !isDmaSync(event.kind))) {
        return false;
    }
    event.direction = *direction;
    event.setDevice(fields.device());
    event.skipsSync = attributes && (attributes->find("SKIP_CPU_SYNC") != std::string_view::npos ||
                                     (dmaNumberIn(*attributes, 16).value_or(0) & skipSyncAttribute) != 0);
    return isDmaList(event.kind) ? readDmaList(fields, event, entries) : readDmaBuffer(fields, event);
}

} // namespace bouncescope
