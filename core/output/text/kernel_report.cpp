#include "core/output/text/kernel_report.h"

#include "core/base/text.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/output/text/text_table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace bouncescope {
namespace {

std::vector<std::string> sentencesOnKernel(const KernelProfile& kernel) {
    std::vector<std::string> sentences{kernel.reading, kernel.evidence};
    std::erase(sentences, "");
    return sentences;
}

std::vector<std::string> changesSinceKernelBefore(const KernelProfile& kernel) {
    const auto before = knownKernelBefore(kernel);
    return before ? kernelDifferences(*before, kernel) : std::vector<std::string>{};
}

} // namespace

std::string kernelText(const KernelProfile& kernel) {
    return textSection(fmt::format("Kernel ({})", nameOf(kernel.standing)), sentencesOnKernel(kernel));
}

nlohmann::ordered_json toJson(const KernelProfile& kernel) {
    return {{"release", kernel.name},
            {"standing", nameOf(kernel.standing)},
            {"notes", sentencesOnKernel(kernel)}};
}

std::string kernelListText() {
    TextRows rows;
    std::string changes;
    for (const KnownKernel& known : kernelCatalog().kernels) {
        const KernelProfile kernel = resolveKernel(known.name);
        rows.push_back({known.name, std::string(nameOf(kernel.standing)), known.remark});
        changes += textSection("New in " + known.name, changesSinceKernelBefore(kernel));
    }
    return textTable(rows, 3) + '\n' +
           wrapped(
               "--kernel also takes any other release, as uname -r prints it. A name without a point release "
               "means the latest stable kernel of its series. Each list below is against the kernel before "
               "it in the table, and may hold backports.",
               textWidth) +
           '\n' + changes;
}

nlohmann::ordered_json kernelListJson() {
    auto list = nlohmann::ordered_json::array();
    for (const KnownKernel& known : kernelCatalog().kernels) {
        const KernelProfile kernel = resolveKernel(known.name);
        auto behaviours = nlohmann::ordered_json::object();
        for (const KernelTrait& trait : kernel.traits) {
            behaviours[std::string(trait.key)] = trait.text;
        }
        list.push_back({{"name", known.name},
                        {"remark", known.remark},
                        {"standing", nameOf(kernel.standing)},
                        {"evidence", kernel.evidence},
                        {"changes", changesSinceKernelBefore(kernel)},
                        {"behaviours", behaviours}});
    }
    return {{"kernels", list}};
}

} // namespace bouncescope
