#pragma once

#include "core/machine/kernel/kernel_behaviour.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

enum class ForceMode { Default, Force, NoForce };

/// How a kernel reads `swiotlb=`.
struct SwiotlbSyntax {
    bool hasAreas = true;
    bool lastModeWins = false;
    /// More may follow `force` or `noforce`, such as ",track_hiwater".
    bool matchesModeAsPrefix = false;
};

SwiotlbSyntax syntaxOf(const KernelBehaviour& kernel);

/// One `swiotlb=` option, as the kernel reads it.
struct SwiotlbOption {
    std::string value;                      ///< as written, after the "="
    std::optional<std::uint64_t> slotCount; ///< before any rounding
    std::optional<std::uint64_t> areas;
    ForceMode mode = ForceMode::Default;
    bool tracksHighWater = false;
    std::string ignored; ///< the tail that the kernel makes nothing of
};

/// The options that bear on the pool.
struct CommandLine {
    std::vector<SwiotlbOption> swiotlb;
    bool iommuOff = false;
    bool iommuSoft = false;
    bool iommuDriverOff = false; ///< intel_iommu=off or amd_iommu=off
    bool iommuPassthrough = false;
    std::optional<std::uint64_t> cpuLimit;     ///< nr_cpus=
    std::optional<std::uint64_t> possibleCpus; ///< possible_cpus=
    std::optional<Address> addressLimit;       ///< mem=
    bool lastModeWins = false;                 ///< else `noforce` wins over `force`, in any order

    [[nodiscard]] ForceMode mode() const;
    [[nodiscard]] bool has(ForceMode wanted) const;
    /// The last of each that was given.
    [[nodiscard]] std::optional<std::uint64_t> slotCount() const;
    [[nodiscard]] std::optional<std::uint64_t> areas() const;
};

/// Splits at blanks outside double quotes, and keeps the quotes.
std::vector<std::string_view> commandLineWords(std::string_view text);
/// The words that are the kernel's: those before a lone "--".
std::vector<std::string_view> kernelWords(std::string_view text);
CommandLine parseCommandLine(std::string_view text, SwiotlbSyntax syntax = {});

/// What one canonical `swiotlb=` option should say.
struct SwiotlbChoice {
    std::optional<std::uint64_t> slotCount;
    std::optional<std::uint64_t> areas;
    ForceMode mode = ForceMode::Default;
    bool tracksHighWater = false;
};

/// Reads a number of areas even for a kernel that has none, so that an edit does not drop it.
SwiotlbChoice swiotlbChoiceOf(std::string_view text, SwiotlbSyntax syntax = {});
/// "swiotlb=65536,4,force", or nothing if the choice is all defaults.
std::string swiotlbOptionText(const SwiotlbChoice& choice);
/// Replaces every `swiotlb=` option by one, and leaves the other words alone. A kernel without areas
/// would lose whatever follows their count, so there the mode gets an option of its own.
std::string withSwiotlb(std::string_view text, const SwiotlbChoice& choice, bool kernelHasAreas = true);

} // namespace bouncescope
