#pragma once

#include "core/machine/kernel/kernel_behaviour.h"

#include <optional>
#include <string_view>
#include <vector>

namespace bouncescope {

/// What the model of a kernel rests on.
enum class KernelStanding { Recorded, Read, Assumed };

/// "recorded", "read from source", "assumed"
std::string_view nameOf(KernelStanding standing);

/// One behaviour of a kernel, in words.
struct KernelTrait {
    std::string_view key;
    std::string_view text;
};

/// One release: how it behaves, and how well that is known.
struct KernelProfile : KernelBehaviour {
    std::string name;      ///< as a scenario stores it: "6.1.0-28-amd64"
    std::string shortName; ///< one that behaves alike: "6.1"
    std::vector<KernelTrait> traits;

    KernelStanding standing = KernelStanding::Assumed;
    std::string evidence; ///< a sentence on the standing
    std::string reading;  ///< a sentence on what a name without a point release means; else empty
    /// Those of the two sentences that bear on a run's results.
    std::vector<std::string> notes;
};

/// Takes a release as `uname -r` prints it, a tag such as "v6.18", or seven or more digits of one of the
/// regression's commits. Throws InputError.
KernelProfile resolveKernel(std::string_view release);
/// For a release from a log or a trace, which may be missing or mangled.
std::optional<KernelProfile> tryResolveKernel(std::string_view release);

/// What `to` does that `from` does not, the most important first.
std::vector<std::string> kernelDifferences(const KernelProfile& from, const KernelProfile& to);
/// The last of the listed kernels that is older than this one.
std::optional<KernelProfile> knownKernelBefore(const KernelProfile& kernel);

} // namespace bouncescope
