#include "core/machine/kernel/kernel_patch.h"

#include "core/base/format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

namespace bouncescope {

KernelBehaviour patched(KernelBehaviour kernel, const KernelPatch& patch) {
    kernel.searchWalk = patch.search.value_or(kernel.searchWalk);
    kernel.copiesInEveryDirection = kernel.copiesInEveryDirection && !patch.skipsCopyIn;
    return kernel;
}

std::vector<std::string> patchClauses(const KernelBehaviour& kernel, const KernelPatch& patch) {
    std::vector<std::string> clauses;
    if (patch.segment != segmentSlots) {
        clauses.push_back(fmt::format("segments of {} ({})", formatCountOf(patch.segment, "slot"),
                                      formatBytes(slotSize * patch.segment)));
    }
    if (patch.search && *patch.search != kernel.searchWalk) {
        constexpr std::array walks{"strided", "matched", "aligned", "last-freed-first"};
        clauses.push_back(fmt::format("the {} search", walks.at(static_cast<std::size_t>(*patch.search))));
    }
    if (patch.skipsCopyIn && kernel.copiesInEveryDirection) {
        clauses.emplace_back("no copy-in for from-device mappings");
    }
    if (patch.poolPerDevice) {
        clauses.emplace_back("a pool for each device");
    }
    return clauses;
}

std::string patchWarning(const std::vector<std::string>& clauses) {
    if (clauses.empty()) {
        return {};
    }
    return fmt::format("No such kernel exists: it is patched to have {}{}{}.",
                       fmt::join(std::span(clauses).first(clauses.size() - 1), ", "),
                       clauses.size() > 1 ? " and " : "", clauses.back());
}

void mergeClauses(std::vector<std::string>& clauses, const std::vector<std::string>& more) {
    for (const std::string& clause : more) {
        if (std::ranges::find(clauses, clause) == clauses.end()) {
            clauses.push_back(clause);
        }
    }
}

} // namespace bouncescope
