#pragma once

#include "core/machine/kernel/kernel_behaviour.h"
#include "core/machine/kernel/kernel_release.h"

#include <functional>
#include <vector>

namespace bouncescope {

/// The point release from which a stable series has a change.
struct Backport {
    KernelVersion since;
    bool isAssumed = false;
};

/// The value that one behaviour has in a range of releases.
struct BehaviourRange {
    std::string key;
    std::string text; ///< for people; empty for a detail that is not worth listing
    std::function<void(KernelBehaviour&)> apply;
    KernelVersion since;
    std::optional<KernelVersion> until;
    std::vector<Backport> backports;
    bool developmentOnly = false;

    [[nodiscard]] bool covers(const KernelRelease& release) const;
};

/// A kernel that the program lists.
struct KnownKernel {
    std::string name;
    KernelVersion version;
    std::string remark;   ///< a few words for a menu
    std::string recorded; ///< the release that was recorded, if any
    std::string read;     ///< or the one whose source was read
    std::string commit;   ///< one that behaves as this kernel, if the regression involves it
    bool isInAll = false; ///< one of those that `machine.kernel=all` stands for
};

/// A vendor's kernel that keeps an old version but has much of a later one.
struct VendorKernel {
    std::string vendor;
    std::string mark; ///< a part of its release
    KernelVersion series;
    KernelVersion behavesAs;
};

/// The contents of resources/kernels.toml.
struct KernelCatalog {
    std::vector<KnownKernel> kernels; ///< oldest first
    std::vector<VendorKernel> vendors;
    std::vector<BehaviourRange> ranges; ///< of those with one key, the last that covers a release counts
};

/// The reference stays valid after addKernels.
const KernelCatalog& kernelCatalog();
/// Adds the tables of a text in the format of resources/kernels.toml. Throws InputError.
void addKernels(std::string_view text, const std::string& fileName);

/// The mainline release that brought a behaviour, such as "6.0".
std::string firstReleaseWith(bool KernelBehaviour::* flag);

} // namespace bouncescope
