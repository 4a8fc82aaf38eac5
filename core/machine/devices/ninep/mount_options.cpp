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

// Kernels with cache=readahead treat the mode as bits, and print it so.
constexpr std::uint64_t cacheFileBit = 0x1;
constexpr std::uint64_t cacheWritebackBit = 0x4;
constexpr std::uint64_t cacheNameBits = 0xa;
constexpr std::uint64_t cacheOnDiskBit = 0x80;

struct CacheModeName {
    std::string_view name;
    std::uint64_t bits;
};

/// In the order of CacheMode.
constexpr std::array<CacheModeName, 5> cacheModeNames{
    {{"none", 0x0}, {"mmap", 0x5}, {"loose", 0xf}, {"readahead", 0x1}, {"fscache", 0x8f}}};

std::uint64_t parseCacheBits(std::string_view value) {
    if (const auto* named = std::ranges::find(cacheModeNames, value, &CacheModeName::name);
        named != cacheModeNames.end()) {
        return named->bits;
    }
    // Some kernels print the bits without "0x".
    for (const std::string& digits : {std::string(value), "0x" + std::string(value)}) {
        if (const auto bits = tryCount(digits)) {
            return *bits;
        }
    }
    throw InputError(fmt::format("unknown cache mode {}; choose none, readahead, mmap, loose or fscache",
                                 inQuotes(value)));
}

void setCacheMode(MountOptions& options, std::uint64_t bits, const KernelBehaviour& kernel) {
    options.cachesNames = (bits & cacheNameBits) != 0;
    options.cachesReads = options.cachesNames || (bits != 0 && kernel.mmapModeCachesData);
    options.cachesWrites =
        options.cachesReads && ((bits & cacheWritebackBit) != 0 || !kernel.hasReadaheadMode);
    if (options.cachesNames) {
        options.cache = (bits & cacheOnDiskBit) != 0 ? CacheMode::Fscache : CacheMode::Loose;
    } else if ((bits & cacheWritebackBit) != 0) {
        options.cache = CacheMode::Mmap;
    } else {
        options.cache = (bits & cacheFileBit) != 0 ? CacheMode::Readahead : CacheMode::None;
    }
}

} // namespace

MountOptions parseMountOptions(std::string_view text, const KernelBehaviour& kernel) {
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
            setCacheMode(options, parseCacheBits(value), kernel);
            if (value == nameOf(CacheMode::Readahead) && !kernel.hasReadaheadMode) {
                options.refusal = {"this kernel has no cache=readahead", "9p: Unknown Cache mode readahead"};
            }
        } else if (option.starts_with("trans=") && value != "virtio") {
            throw InputError(
                fmt::format("only trans=virtio uses DMA and is simulated, not {}", inQuotes(option)));
        }
    }
    if (options.msize < smallestMsize) {
        options.refusal = {"msize is below 4,096 bytes", "9pnet: msize should be at least 4k"};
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
    return cacheModeNames.at(static_cast<std::size_t>(mode)).name;
}

} // namespace bouncescope
