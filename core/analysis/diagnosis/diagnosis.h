#pragma once

#include "core/analysis/diagnosis/boot_evidence.h"

namespace bouncescope {

enum class Severity { Failure, Warning, Note };

struct Finding {
    std::string kind; ///< a cause's name, or "leak", "lost_force", "pool_halved", ...
    Severity severity = Severity::Note;
    std::string title;
    std::string detail;
    std::string advice;
    std::vector<QuotedLine> evidence;
};

/// What went wrong in one boot. A figure that the log does not give is empty.
struct BootDiagnosis {
    Cause cause = Cause::NoEvidence;
    std::string device;
    std::optional<std::uint64_t> poolSlots;
    bool poolIsInferred = false; ///< from the command line; the kernel did not print it
    std::optional<Bytes> largestRequest;
    std::optional<std::uint64_t> usedSlots; ///< at the first failure
    std::optional<bool> largerPoolHelps;
    std::string suggestedOption;         ///< "swiotlb=65536", where a larger pool helps and can be had
    std::uint64_t largestFailedPool = 0; ///< of any boot in the log; the suggestion is above it
    std::uint64_t largestLaterPool = 0;  ///< of the boots after this one; the suggestion is not below it
    std::vector<Finding> findings;       ///< never empty; the gravest first
    BootEvidence evidence;

    [[nodiscard]] bool suspectsLeak() const;
};

struct Diagnosis {
    std::string source;
    std::vector<BootDiagnosis> boots; ///< never empty
    std::size_t chosen = 0;           ///< the latest that failed, or else the latest with any evidence

    [[nodiscard]] const BootDiagnosis& verdict() const { return boots.at(chosen); }
    /// The chosen boot's, and what the other boots add.
    [[nodiscard]] std::vector<Finding> findings() const;
};

/// Oldest first. Each boot's advice heeds the pools of the others.
std::vector<BootDiagnosis> diagnoseBoots(std::vector<BootEvidence> evidence);
BootDiagnosis diagnoseBoot(BootEvidence evidence);

} // namespace bouncescope
