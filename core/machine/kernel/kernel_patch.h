#pragma once

#include "core/machine/kernel/kernel_behaviour.h"

#include <optional>
#include <vector>

namespace bouncescope {

/// Changes to a kernel that no release has. A new one needs a member here, a row in patch_settings.cpp,
/// and a clause in patchClauses(); every output then warns of it.
struct KernelPatch {
    SlotCount segment = segmentSlots;
    std::optional<SearchWalk> search;
    bool skipsCopyIn = false; ///< of a mapping that only the device writes
    bool poolPerDevice = false;

    bool operator==(const KernelPatch&) const = default;
};

KernelBehaviour patched(KernelBehaviour kernel, const KernelPatch& patch);

/// What the patch really changes in this kernel: "segments of 512 slots (1 MiB)".
std::vector<std::string> patchClauses(const KernelBehaviour& kernel, const KernelPatch& patch);

/// "No such kernel exists: it is patched to have ..."; empty without clauses.
std::string patchWarning(const std::vector<std::string>& clauses);

/// Adds those of `more` that are new.
void mergeClauses(std::vector<std::string>& clauses, const std::vector<std::string>& more);

} // namespace bouncescope
