#include "core/machine/platform/platform.h"

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/machine/platform/platform_file.h"
#include "core/machine/platform/user_platforms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

namespace bouncescope {
namespace {

Platform builtInPlatform(const std::string& name) {
    const std::string path = "platforms/" + name + ".toml";
    const auto text = findResource(path);
    if (!text) {
        throw InputError("unknown platform " + inQuotes(name));
    }
    Platform platform = readPlatformFile(name, *text, path, builtInPlatform);
    platform.builtInName = name;
    return platform;
}

std::vector<Platform> builtInPlatforms() {
    std::vector<Platform> all;
    for (const std::string& name : resourceNames("platforms")) {
        all.push_back(builtInPlatform(name));
    }
    return all;
}

/// An addition makes a new list and keeps the old one, which another thread may be reading.
struct PlatformHistory {
    std::mutex mutex;
    std::deque<std::vector<Platform>> lists{builtInPlatforms()};
};

PlatformHistory& platformHistory() {
    static PlatformHistory history;
    return history;
}

template <typename Test>
const Platform* platformWithSign(std::vector<std::string> PlatformSigns::* signs, const Test& shows) {
    for (const Platform& platform : platforms()) {
        if (std::ranges::any_of(platform.signs.*signs, shows)) {
            return &platform;
        }
    }
    return nullptr;
}

} // namespace

std::span<const Platform> platforms() {
    PlatformHistory& history = platformHistory();
    const std::scoped_lock lock(history.mutex);
    return history.lists.back();
}

const Platform& findPlatform(std::string_view name) {
    const std::string wanted = lowered(trimmed(name));
    std::vector<std::string_view> names;
    for (const Platform& platform : platforms()) {
        if (platform.name == wanted) {
            return platform;
        }
        names.emplace_back(platform.name);
    }
    if (const Platform* adopted = findUserPlatform(wanted)) {
        return *adopted;
    }
    throw InputError(fmt::format("unknown platform {}; choose {}{}", inQuotes(name), fmt::join(names, ", "),
                                 wanted.ends_with(".toml") ? ", or give a file with --platform" : ""));
}

void addPlatform(const std::string& name, std::string_view text, const std::string& fileName) {
    Platform platform = readPlatformFile(lowered(name), text, fileName,
                                         [](const std::string& base) { return findPlatform(base); });
    PlatformHistory& history = platformHistory();
    const std::scoped_lock lock(history.mutex);
    std::vector<Platform> list = history.lists.back();
    const auto place = std::ranges::lower_bound(list, platform.name, {}, &Platform::name);
    if (place != list.end() && place->name == platform.name) {
        throw InputError(fileName, 0, "there is already a platform " + inQuotes(name));
    }
    list.insert(place, std::move(platform));
    history.lists.push_back(std::move(list));
}

const Platform* platformWithRelease(std::string_view release) {
    const std::string text = lowered(release);
    return platformWithSign(&PlatformSigns::release, [&text](const std::string& part) {
        return text.find(part) != std::string::npos;
    });
}

const Platform* platformWithCpuFlags(std::string_view cpuinfo) {
    std::string text = lowered(cpuinfo) + ' ';
    std::ranges::replace(text, '\n', ' ');
    return platformWithSign(&PlatformSigns::cpuFlags, [&text](const std::string& flags) {
        return std::ranges::all_of(split(flags, ' '), [&text](std::string_view flag) {
            return text.find(fmt::format(" {} ", flag)) != std::string::npos;
        });
    });
}

} // namespace bouncescope
