#include "core/analysis/diagnosis/kernel_release.h"

#include "core/base/text.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/sources/log/text_pattern.h"

#include <utility>

namespace bouncescope {
namespace {

using Version = std::pair<std::uint64_t, std::uint64_t>;

/// A build from git ends in "-g" and its commit.
const KernelProfile* kernelByCommit(const std::string& release) {
    constexpr std::size_t shortestCommit = 7;
    for (const KernelProfile& kernel : kernelProfiles()) {
        if (!kernel.commit.empty() &&
            release.find("-g" + std::string(kernel.commit.substr(0, shortestCommit))) != std::string::npos) {
            return &kernel;
        }
    }
    return nullptr;
}

LosesForce losesForceByName(const std::string& release, Version version) {
    const auto candidate = matchPattern(release, release.find("rc"), "rc#");
    if (version == Version{5, 19} && candidate && candidate->numbers[0] <= 1) {
        return candidate->numbers[0] == 1 ? LosesForce::Yes : LosesForce::Perhaps;
    }
    if (version != Version{5, 18} || !release.starts_with("5.18.0")) {
        return LosesForce::No;
    }
    // The faulty commit was made on 5.18-rc3, and merged while the tree still called itself 5.18.0.
    // "-generic" and "-gentoo" only start like a commit.
    const bool fromGit = matchPattern(release, release.rfind("-g"), "-g%").has_value() &&
                         release.find("-gen") == std::string::npos;
    const bool development =
        candidate ? candidate->numbers[0] >= 3
                  : fromGit || release.ends_with('+') || release.find("next") != std::string::npos;
    return development ? LosesForce::Perhaps : LosesForce::No;
}

} // namespace

KernelRelease kernelReleaseOf(std::string_view release) {
    const std::string name = lowered(release);
    KernelRelease kernel{.isWsl2 = name.find("microsoft") != std::string::npos ||
                                   name.find("wsl2") != std::string::npos};
    const auto numbers = matchPattern(name, 0, "#.#");
    if (!numbers) {
        return kernel;
    }
    const Version version{numbers->numbers[0], numbers->numbers[1]};
    // Red Hat's 5.14 has the later allocator.
    kernel.hasAreas = version >= Version{6, 0} || name.find(".el9") != std::string::npos;
    if (const KernelProfile* known = kernelByCommit(name)) {
        kernel.model = known->name;
        kernel.losesForce = known->losesCommandLineForce ? LosesForce::Yes : LosesForce::No;
        return kernel;
    }
    kernel.losesForce = losesForceByName(name, version);
    if (kernel.losesForce == LosesForce::Yes) {
        kernel.model = "5.19-rc1";
    } else if (!kernel.hasAreas) {
        kernel.model = version < Version{5, 19} ? "5.18" : "5.19";
    } else if (version < Version{6, 6}) {
        kernel.model = "6.1";
    }
    return kernel;
}

} // namespace bouncescope
