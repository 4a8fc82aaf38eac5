#include "core/machine/devices/ninep/mount_options.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

std::vector<std::string_view> mountOptionList(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('(') && text.ends_with(')')) {
        text = text.substr(1, text.size() - 2);
    }
    auto options = split(text, ',');
    std::ranges::transform(options, options.begin(), trimmed);
    std::erase(options, "");
    return options;
}

bool isBareCacheOption(std::string_view option) {
    return option == "mmap" || option == "loose" || option == "fscache";
}

CacheMode parseCacheMode(std::string_view value) {
    // 6.12 prints the mode as bits.
    constexpr std::uint64_t cachesData = 0x1;
    constexpr std::uint64_t cachesMetadata = 0xa;
    const std::uint64_t bits = tryCount(value).value_or(0);
    if (value == "loose" || value == "fscache" || (bits & cachesMetadata) != 0) {
        return CacheMode::Loose;
    }
    if (value == "mmap" || (bits & cachesData) != 0) {
        return CacheMode::Mmap;
    }
    if (value == "none" || tryCount(value)) {
        return CacheMode::None;
    }
    throw InputError(fmt::format("unknown cache mode {}; choose none, mmap or loose", inQuotes(value)));
}

} // namespace

MountOptions parseMountOptions(std::string_view text, const KernelProfile& kernel) {
    MountOptions options{kernel.defaultMsize};
    for (const std::string_view option : mountOptionList(text)) {
        const std::string_view value = option.substr(option.find('=') + 1);
        if (option.starts_with("msize=")) {
            const auto size = tryCount(value);
            if (!size) {
                throw InputError(fmt::format("msize={} is not a plain number of bytes, such as msize=262144",
                                             inQuotes(value)));
            }
            options.msize = std::min(Bytes{*size}, largestVirtioMsize);
        } else if (option.starts_with("cache=") ||
                   (isBareCacheOption(option) && kernel.readsBareCacheOptions)) {
            options.cache = parseCacheMode(value);
        } else if (option.starts_with("trans=") && value != "virtio") {
            throw InputError(
                fmt::format("only trans=virtio uses DMA and is simulated, not {}", inQuotes(option)));
        }
    }
    return options;
}

std::string withMountOption(std::string_view text, std::string_view name, std::string_view value) {
    const std::string prefix = std::string(name) + '=';
    const std::string replacement = prefix + std::string(value);
    const auto isReplaced = [&](std::string_view option) {
        return option.starts_with(prefix) || (name == "cache" && isBareCacheOption(option));
    };
    auto options = mountOptionList(text);
    const auto place = std::ranges::find_if(options, isReplaced) - options.begin();
    std::erase_if(options, isReplaced);
    options.insert(options.begin() + place, replacement);
    return fmt::format("{}", fmt::join(options, ","));
}

std::string_view nameOf(CacheMode mode) {
    constexpr std::array names{"none", "mmap", "loose"};
    return names.at(static_cast<std::size_t>(mode));
}

} // namespace bouncescope
