#include "core/base/resources.h"

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

struct Resource {
    std::string_view path;
    std::string_view content;
};

constexpr std::array embeddedResources{
#include "resource_table.inc"
};

} // namespace

std::optional<std::string_view> findResource(std::string_view path) {
    const auto* found = std::ranges::find(embeddedResources, path, &Resource::path);
    return found != embeddedResources.end() ? std::optional{found->content} : std::nullopt;
}

std::vector<std::string> resourceNames(std::string_view folder) {
    const std::string prefix = std::string(folder) + '/';
    std::vector<std::string> names;
    for (const Resource& resource : embeddedResources) {
        if (resource.path.starts_with(prefix)) {
            const std::string_view file = resource.path.substr(prefix.size());
            names.emplace_back(file.substr(0, file.find('.')));
        }
    }
    std::ranges::sort(names);
    return names;
}

} // namespace bouncescope
