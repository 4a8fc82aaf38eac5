#include "core/machine/kernel/kernel_profile.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace bouncescope {
namespace {

constexpr std::array kernelTable{
    KernelProfile{.name = "5.18",
                  .remark = "before the regression",
                  .commit = "a3e230926708125205ffd06d3dc2175a8263ae7e",
                  .hasInitFlags = false},
    KernelProfile{.name = "5.19-rc1",
                  .remark = "loses swiotlb=force",
                  .commit = "c6af2aa9ffc9763826607bc2664ef3ea4475ed18",
                  .losesCommandLineForce = true},
    KernelProfile{.name = "5.19", .remark = "fixed", .commit = "e15db62bc564"},
    KernelProfile{
        .name = "6.1", .remark = "areas, small replies", .hasAreas = true, .sizesBuffersByMessage = true},
    KernelProfile{.name = "6.12",
                  .remark = "aligned search",
                  .hasAreas = true,
                  .limitsAreasToPool = true,
                  .canGrowPool = true,
                  .searchRule = SearchRule::Aligned,
                  .defaultMsize = 128_KiB + 24_B,
                  .sizesBuffersByMessage = true,
                  .statsEntriesTwice = false,
                  .transfersPageByPage = true,
                  .checksCapabilityOnWrite = true,
                  .mmapModeCachesData = true,
                  .flushesOnClose = true,
                  .readsBareCacheOptions = false},
};

} // namespace

std::span<const KernelProfile> kernelProfiles() {
    return kernelTable;
}

const KernelProfile& findKernel(std::string_view name) {
    constexpr std::size_t shortestCommit = 7;
    const std::string text = lowered(trimmed(name));
    const std::string_view wanted = std::string_view(text).substr(text.starts_with('v') ? 1 : 0);
    std::vector<std::string_view> names;
    for (const KernelProfile& kernel : kernelTable) {
        const bool isCommit = wanted.size() >= shortestCommit && !kernel.commit.empty() &&
                              (kernel.commit.starts_with(wanted) || wanted.starts_with(kernel.commit));
        if (kernel.name == wanted || isCommit) {
            return kernel;
        }
        names.push_back(kernel.name);
    }
    throw InputError(fmt::format("unknown kernel {}; choose {}", inQuotes(name), fmt::join(names, ", ")));
}

} // namespace bouncescope
