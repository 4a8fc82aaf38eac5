#include "core/sources/log/message_forms.h"

#include "core/machine/platform/platform.h"
#include "core/machine/swiotlb/geometry.h"
#include "core/sources/log/logged_command_line.h"
#include "core/sources/log/text_pattern.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

enum class Field { None, Count, Size, Kibibytes, Pool, PoolMegabytes, Used, Start, End, Mask, BusLimit };

struct MessageForm {
    std::string_view pattern;
    Kind kind;
    std::array<Field, 4> fields{};
    std::string_view platform; ///< of which this is a sign
};

/// Every spelling since 2.6. Where two start alike, the longer comes first.
const std::vector<MessageForm>& messageForms() {
    using enum Field;
    static const std::vector<MessageForm> forms{
        {"swiotlb buffer is full (sz: # bytes), total # (slots), used # (", Kind::Full, {Size, Pool, Used}},
        {"swiotlb buffer is full (sz: # bytes), total # (", Kind::Full, {Size, Pool}},
        {"swiotlb buffer is full (sz: # b", Kind::Full, {Size}},
        {"swiotlb buffer is full", Kind::Full},
        {"out of sw-iommu space for # bytes", Kind::OutOfSpace, {Size}},
        {"swiotlb: coherent allocation failed", Kind::CoherentFailed},
        {"software io tlb: coherent allocation failed", Kind::CoherentFailed},
        {"swiotlb addr %+# overflow (mask %, bus limit %)",
         Kind::SlotOverflow,
         {Start, Size, Mask, BusLimit}},
        {"swiotlb addr %+# overflow", Kind::SlotOverflow, {Start, Size}},
        {"dma addr %+# overflow (mask %, bus limit %)", Kind::BufferOverflow, {Start, Size, Mask, BusLimit}},
        {"dma addr %+# overflow", Kind::BufferOverflow, {Start, Size}},
        {"overflow %+# of dma mask % bus mask %", Kind::BufferOverflow, {Start, Size, Mask, BusLimit}},
        {"overflow %+# of dma mask %", Kind::BufferOverflow, {Start, Size, Mask}},
        {"overflow %+# of device mask %", Kind::BufferOverflow, {Start, Size, Mask}},
        {"can not allocate swiotlb buffer", Kind::NoPoolToUse},
        {"cannot do dma to address %", Kind::BounceForbidden, {Start}},
        {"dma: random memory could be dma", Kind::FullPanic},
        {"dma: random memory would be dmaed", Kind::FullPanic},
        {"swiotlb_init_with_tbl: failed to allocate", Kind::SetupPanic},
        {"swiotlb_tbl_map_single: # callbacks suppressed", Kind::Suppressed, {Count}},
        {"swiotlb_full: # callbacks suppressed", Kind::SuppressedEchoes, {Count}},
        {"software io tlb: mapped [mem %-%] (#mb", Kind::PoolRange, {Start, End, PoolMegabytes}},
        {"software io tlb: mapped [mem %-%]", Kind::PoolRange, {Start, End}},
        {"software io tlb [mem %-%] (#mb", Kind::PoolRange, {Start, End, PoolMegabytes}},
        {"software io tlb at phys % - %", Kind::PoolRange, {Start, End}},
        {"placing software io tlb between % - %", Kind::PoolRange, {Start, End}},
        {"placing #mb software io tlb", Kind::PoolResized, {PoolMegabytes}},
        {"software io tlb: area num #", Kind::Areas, {Count}},
        {"swiotlb bounce buffer size adjusted # -> # slabs", Kind::PoolHalved, {Count, Pool}},
        {"swiotlb bounce buffer size adjusted to #mb", Kind::PoolResized, {PoolMegabytes}},
        {"swiotlb bounce buffer size roundup to #mb", Kind::PoolResized, {PoolMegabytes}},
        {"software io tlb: only able to allocate # mb", Kind::PoolCut, {PoolMegabytes}},
        {"only able to allocate # mb for software io tlb", Kind::PoolCut, {PoolMegabytes}},
        {"software io tlb: no low mem", Kind::PoolMissing},
        {"software io tlb: cannot allocate buffer", Kind::PoolMissing},
        {"software io tlb: swiotlb_init_remap: failed to allocate", Kind::PoolMissing},
        {"software io tlb: tearing down default memory pool", Kind::PoolReleased},
        {"using software bounce buffering for io", Kind::PoolInUse},
        {"linux version #.#", Kind::Version},
        {"kernel command line:", Kind::CommandLine},
        {"command line:", Kind::EarlyCommandLine},
        {"boot_image=", Kind::EarlyCommandLine},
        {"nr_cpu_ids:#", Kind::Cpus, {Count}},
        {"memory: #k/#k available", Kind::Memory, {None, Kibibytes}},
    };
    return forms;
}

const std::vector<MessageForm>& formsStartingWith(char letter) {
    static const auto byLetter = [] {
        std::array<std::vector<MessageForm>, 256> table;
        for (const MessageForm& form : messageForms()) {
            table.at(static_cast<unsigned char>(form.pattern.front())).push_back(form);
        }
        for (const Platform& platform : platforms()) {
            const Kind kind = platform.encrypted ? Kind::Encrypted : Kind::PlatformSign;
            for (const std::string& sign : platform.signs.log) {
                table.at(static_cast<unsigned char>(sign.front())).push_back({sign, kind, {}, platform.name});
            }
        }
        return table;
    }();
    return byLetter.at(static_cast<unsigned char>(lowerCase(letter)));
}

void store(KernelMessage& message, Field field, std::uint64_t number) {
    // Far beyond any real figure, and low enough that no sum or product overflows.
    const std::uint64_t value = std::min(number, std::uint64_t{1} << 40U);
    switch (field) {
    case Field::None:
        break;
    case Field::Count:
        message.count = value;
        break;
    case Field::Size:
        message.size = Bytes{number};
        break;
    case Field::Kibibytes:
        message.size = 1_KiB * value;
        break;
    case Field::Pool:
        message.poolSlots = value;
        break;
    case Field::PoolMegabytes:
        // The range is exact and this is rounded down, so it counts only if the range was mangled.
        if (!message.poolSlots || slotSize * *message.poolSlots / 1_MiB != value) {
            message.poolSlots = slotsFor(1_MiB * std::min<std::uint64_t>(value, 1U << 30U));
        }
        break;
    case Field::Used:
        message.usedSlots = value;
        break;
    case Field::Start:
        message.address = Address{number};
        break;
    case Field::End:
        if (number > message.address->value && number - message.address->value < (1024_GiB).count()) {
            message.poolSlots = slotsFor(Bytes{number - message.address->value});
        }
        break;
    case Field::Mask:
        message.mask = number;
        break;
    case Field::BusLimit:
        message.busLimit = number;
        break;
    }
}

bool isNameLetter(char letter) {
    return isLetterOrDigit(letter) || std::string_view("_-.:@+").find(letter) != std::string_view::npos;
}

/// Takes the last word off `text`.
std::string_view takeLastName(std::string_view& text) {
    text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
    std::size_t start = text.size();
    while (start > 0 && isNameLetter(text[start - 1])) {
        --start;
    }
    const std::string_view name = text.substr(start);
    text = text.substr(0, start);
    return name;
}

std::string_view nameAt(std::string_view text, std::size_t& at) {
    const std::size_t start = std::min(text.find_first_not_of(" \t\n", at), text.size());
    for (at = start; at < text.size() && (isNameLetter(text[at]) || text[at] == '~');) {
        ++at;
    }
    return text.substr(start, at - start);
}

bool followsPanic(const MessageSite& site) {
    std::string_view before = site.text.substr(0, site.at);
    return takeLastName(before) == "syncing:" && takeLastName(before) == "not";
}

/// "0000:00:19.0", "fe300000.ethernet", "virtio0" or a Hyper-V GUID, as no driver is named.
bool isBusAddress(std::string_view word) {
    return std::ranges::any_of(word, isDigit) &&
           (word.find_first_of(":.") != std::string_view::npos || matchPattern(word, 0, "virtio#") ||
            std::ranges::count(word, '-') == 4);
}

/// The kernel writes "DRIVER NAME: " before a device's message, and "DRIVER NAME INTERFACE: " before a
/// network card's. The interface is left out, so that a device has one name.
void findDeviceBefore(const MessageSite& site, FoundMessage& found) {
    constexpr std::size_t longest = 160;
    const std::size_t from =
        std::max(std::min(site.afterStamp, site.at), site.at - std::min(site.at, longest));
    std::string_view before = site.text.substr(from, site.at - from);
    std::string_view name = takeLastName(before);
    while (name == "DMA:" || name == "PCI-DMA:" || name.find("_map_") != std::string_view::npos) {
        name = takeLastName(before);
    }
    if (name.size() < 2 || !name.ends_with(':')) {
        return;
    }
    const std::size_t nameStart = from + before.size();
    const auto isWord = [](std::string_view word) { return !word.empty() && !word.ends_with(':'); };
    std::string_view driver = takeLastName(before);
    name.remove_suffix(1);
    if (isWord(driver) && isBusAddress(driver) && !isBusAddress(name)) {
        std::string_view earlier = before;
        if (const std::string_view word = takeLastName(earlier); isWord(word)) {
            name = std::exchange(driver, word);
            before = earlier;
        }
    }
    const bool hasDriver = isWord(driver);
    // In prose, "this: swiotlb buffer is full" names no device.
    if (std::ranges::any_of(name, isDigit) || (hasDriver && site.afterStamp > 0)) {
        found.message.device = (hasDriver ? std::string(driver) + ' ' : "").append(name);
        found.begin = hasDriver ? from + before.size() : nameStart;
    }
}

/// "at device NAME", or "for device NAME size=N"
void readFailureTail(const MessageSite& site, FoundMessage& found) {
    for (const char* lead : {"at device", "for device"}) {
        if (const auto match = matchPattern(site.text, found.end, lead)) {
            found.end = match->end;
            found.message.device = nameAt(site.text, found.end);
        }
    }
    // A terminal may have broken the name in two.
    if (std::size_t end = found.end; site.text.substr(end).starts_with('\n')) {
        if (const std::string_view rest = nameAt(site.text, end); matchPattern(site.text, end, "size=#")) {
            found.message.device += rest;
            found.end = end;
        }
    }
    for (const char* lead : {"size=#", ", size=#"}) {
        if (const auto match = matchPattern(site.text, found.end, lead)) {
            found.end = match->end;
            found.message.size = Bytes{match->numbers[0]};
        }
    }
}

/// False for words that only talk about the message: a mail's subject, a command, source code.
bool completeFailure(const MessageSite& site, FoundMessage& found) {
    KernelMessage& message = found.message;
    const bool isPanic = followsPanic(site);
    if (!isPanic) {
        findDeviceBefore(site, found);
    }
    readFailureTail(site, found);
    if (message.kind == Kind::Full && !message.usedSlots) {
        message.cutShort = !message.size ? matchPattern(site.text, found.end, "(").has_value()
                                         : message.poolSlots || matchPattern(site.text, found.end, "ytes),");
    }
    if (message.size) {
        return true;
    }
    const bool isQuoted = site.at > 0 && (site.text[site.at - 1] == '"' || site.text[site.at - 1] == '\'');
    const bool startsLine = site.at == 0 || site.text[site.at - 1] == '\n';
    return !site.fromProgram && !isQuoted &&
           (!message.device.empty() || startsLine || isPanic || message.kind != Kind::Full ||
            (site.afterStamp > 0 && site.at <= site.afterStamp));
}

bool completeMessage(const MessageSite& site, const MessageForm& form, FoundMessage& found) {
    KernelMessage& message = found.message;
    if (message.isFailure()) {
        return completeFailure(site, found);
    }
    const bool startsMessage = site.at == site.afterStamp || site.text[site.at - 1] == '\n';
    if (message.kind == Kind::Version) {
        found.end = matchPattern(site.text, site.at, "linux version")->end;
        message.text = nameAt(site.text, found.end).substr(0, 64);
    } else if (message.kind == Kind::CommandLine || message.kind == Kind::EarlyCommandLine) {
        if (message.kind == Kind::EarlyCommandLine && !startsMessage) {
            return false;
        }
        found.end = form.pattern.ends_with('=') ? site.at : found.end;
        message.text = loggedCommandLine(site.text, found.end, site.endsFile);
    }
    return !site.fromProgram && (message.kind != Kind::PoolRange || message.poolSlots);
}

} // namespace

std::optional<FoundMessage> findMessageAt(const MessageSite& site) {
    for (const MessageForm& form : formsStartingWith(site.text[site.at])) {
        if (const auto match = matchPattern(site.text, site.at, form.pattern)) {
            FoundMessage found{.begin = site.at, .end = match->end};
            found.message.kind = form.kind;
            found.message.text = form.platform;
            for (std::size_t index = 0; index < form.fields.size(); ++index) {
                store(found.message, form.fields[index], match->numbers[index]);
            }
            return completeMessage(site, form, found) ? std::optional(std::move(found)) : std::nullopt;
        }
    }
    return std::nullopt;
}

} // namespace bouncescope
