#include "core/machine/platform/platform.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/resources.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <vector>

namespace bouncescope {
namespace {

Platform loadPlatform(const std::string& name) {
    const toml::table file = toml::parse(findResource("platforms/" + name + ".toml").value());
    const auto facts = file["platform"];
    const auto text = [&](const char* key) { return facts[key].value<std::string>().value(); };
    const auto flag = [&](const char* key) { return facts[key].value<bool>().value(); };
    std::map<std::string, PlatformDevice, std::less<>> devices;
    for (const auto& [driver, node] : *file["devices"].as_table()) {
        const toml::table& device = *node.as_table();
        devices.emplace(driver.str(), PlatformDevice{device["name"].value<std::string>().value(),
                                                     device["log_name"].value<std::string>().value(),
                                                     device["dma_bits"].value<unsigned>().value()});
    }
    return {.name = name,
            .title = text("title"),
            .splitFrom = parseBytes(text("split_from")),
            .lowMemory = parseBytes(text("low_memory")),
            .encrypted = flag("encrypted"),
            .hasApertures = flag("apertures"),
            .virtioUsesDma = flag("virtio_uses_dma"),
            .pageSizedIounit = flag("page_sized_iounit"),
            .devices = std::move(devices)};
}

} // namespace

std::span<const Platform> platforms() {
    static const std::vector<Platform> all = [] {
        std::vector<Platform> loaded;
        for (const std::string& name : resourceNames("platforms")) {
            loaded.push_back(loadPlatform(name));
        }
        return loaded;
    }();
    return all;
}

const Platform& findPlatform(std::string_view name) {
    const std::string wanted = lowered(trimmed(name));
    for (const Platform& platform : platforms()) {
        if (platform.name == wanted) {
            return platform;
        }
    }
    throw InputError(fmt::format("unknown platform {}; choose {}", inQuotes(name),
                                 fmt::join(resourceNames("platforms"), ", ")));
}

} // namespace bouncescope
