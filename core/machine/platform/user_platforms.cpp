#include "core/machine/platform/user_platforms.h"

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/machine/platform/platform_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <deque>
#include <mutex>

namespace bouncescope {
namespace {

struct UserPlatforms {
    std::mutex mutex;
    std::deque<Platform> all;
};

UserPlatforms& userPlatforms() {
    static UserPlatforms adopted;
    return adopted;
}

/// "my-laptop-5e3a9c01"
std::string nameAfterContent(const Platform& platform) {
    constexpr std::size_t longestStem = 24;
    std::string stem;
    for (const char letter : lowered(platform.title.substr(0, longestStem)) + ' ') {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            stem += letter;
        } else if (!stem.empty() && !stem.ends_with('-')) {
            stem += '-';
        }
    }
    const std::string& text = platform.fileText;
    return fmt::format("{}{:08x}", stem,
                       crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

} // namespace

bool isPlatformText(std::string_view text) {
    // In a scenario that holds a platform, the scenario's own table comes first.
    for (const std::string_view line : split(text, '\n')) {
        if (trimmed(line).starts_with("[machine]") || trimmed(line).starts_with("[platform]")) {
            return trimmed(line).starts_with("[platform]");
        }
    }
    return false;
}

const Platform& adoptPlatform(std::string_view text, const std::string& fileName) {
    constexpr std::size_t mostPlatforms = 10'000;
    if (Bytes{text.size()} > largestPlatformFile) {
        throw InputError(fileName, 0, "a platform may have at most 64 KiB");
    }
    Platform platform = readPlatformFile("", text, fileName, [](const std::string& base) {
        if (findUserPlatform(base) != nullptr) {
            throw InputError("it must be a built-in platform");
        }
        return findPlatform(base);
    });
    platform.fileText = text;
    std::erase(platform.fileText, '\r');
    platform.name = nameAfterContent(platform);

    UserPlatforms& adopted = userPlatforms();
    const std::scoped_lock lock(adopted.mutex);
    while (true) {
        const auto known = std::ranges::find(adopted.all, platform.name, &Platform::name);
        if (known == adopted.all.end()) {
            break;
        }
        if (known->fileText == platform.fileText) {
            return *known;
        }
        platform.name += "-2";
    }
    if (adopted.all.size() == mostPlatforms) {
        throw InputError(fileName, 0, "the program keeps at most 10,000 platform files; start it again");
    }
    return adopted.all.emplace_back(std::move(platform));
}

const Platform& loadPlatformFile(const std::string& path) {
    InputFile file(path, largestPlatformFile);
    return adoptPlatform(file.readAll(), file.name());
}

const Platform* findUserPlatform(std::string_view name) {
    UserPlatforms& adopted = userPlatforms();
    const std::scoped_lock lock(adopted.mutex);
    const auto found = std::ranges::find(adopted.all, lowered(trimmed(name)), &Platform::name);
    return found != adopted.all.end() ? &*found : nullptr;
}

} // namespace bouncescope
