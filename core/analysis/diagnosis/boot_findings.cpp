#include "core/analysis/diagnosis/findings.h"
#include "core/base/format.h"
#include "core/machine/boot/command_line_warnings.h"
#include "core/machine/swiotlb/geometry.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

bool asksForForce(const BootEvidence& evidence) {
    return parseCommandLine(evidence.commandLineText(), syntaxOf(evidence.kernel())).mode() ==
           ForceMode::Force;
}

Finding lostForceFinding(const BootEvidence& evidence, bool certain) {
    return {"lost_force",
            Severity::Warning,
            certain ? "This kernel loses swiotlb=force" : "This kernel may lose swiotlb=force",
            fmt::format(
                "From commit c6af2aa9ffc9 until e15db62bc564, which came after 5.19-rc1, the kernel makes "
                "the pool "
                "but does not force bouncing. {} Under WSL2, not bouncing made `ls -l` on 9p 41 times slower "
                "(published in 2022).",
                certain ? evidence.releaseText() + " lies in that range, unless it was patched."
                        : "Development kernels with and without the fault share this version, so it cannot "
                          "clear this one."),
            certain
                ? "The option is spelt correctly. Use 5.19 or later, or apply e15db62bc564."
                : "Check whether its tree has c6af2aa9ffc9 without e15db62bc564, or whether the tracepoint "
                  "swiotlb:swiotlb_bounced fires under I/O. 5.18 and 5.19 as released are sound.",
            {evidence.fact(Kind::Version)->line, evidence.commandLine()->line}};
}

Finding mistakeFinding(const std::string& warning, const BootEvidence& evidence) {
    Finding finding{std::string(nameOf(Cause::CmdlineMistake)), Severity::Warning,
                    "The command line does not say what was meant", warning};
    const std::size_t guess = warning.rfind(" You probably meant ");
    finding.advice = guess == std::string::npos ? "Correct it." : warning.substr(guess + 1);
    finding.advice += ' ' + evidence.platform().commandLineAdvice;
    finding.detail.resize(std::min(guess, warning.size()));
    finding.evidence = {evidence.commandLine()->line};
    if (const KernelMessage* range = evidence.fact(Kind::PoolRange)) {
        finding.detail += fmt::format(" The pool came to {}.", poolInWords(*range->poolSlots));
        finding.evidence.push_back(range->line);
    }
    return finding;
}

} // namespace

std::string poolInWords(std::uint64_t slotCount) {
    return fmt::format("{} ({})", formatCountOf(slotCount, "slot"), formatBytes(slotSize * slotCount));
}

std::string spanInWords(Nanoseconds span) {
    using namespace std::chrono;
    const auto count = [](auto rounded) { return static_cast<std::uint64_t>(rounded.count()); };
    if (span < minutes{2}) {
        return formatTime(span);
    }
    if (span < hours{2}) {
        return formatCountOf(count(round<minutes>(span)), "minute");
    }
    return span < days{3} ? formatCountOf(count(round<hours>(span)), "hour")
                          : formatCountOf(count(round<days>(span)), "day");
}

std::string lowLimitOf(const BootEvidence& evidence) {
    return formatBytes(Bytes{evidence.platform().memory.lowLimit.value});
}

std::vector<Finding> commandLineFindings(const BootEvidence& evidence) {
    std::vector<Finding> findings;
    const KernelProfile kernel = evidence.kernel();
    for (const std::string& warning : commandLineWarnings(evidence.commandLineText(), syntaxOf(kernel))) {
        findings.push_back(mistakeFinding(warning, evidence));
    }
    if (const KernelMessage* halved = evidence.fact(Kind::PoolHalved)) {
        findings.push_back(
            {"pool_halved",
             Severity::Warning,
             "The pool that was asked for did not fit",
             fmt::format("{} did not fit in low memory, below {}, so the kernel halved the pool to {}.",
                         poolInWords(halved->count), lowLimitOf(evidence), poolInWords(*halved->poolSlots)),
             fmt::format("Asking for more changes nothing: swiotlb={} is what fits. For more, use "
                         "CONFIG_SWIOTLB_DYNAMIC or give the machine more memory below {}.",
                         *halved->poolSlots, lowLimitOf(evidence)),
             {halved->line}});
    }
    const std::uint64_t asked = evidence.swiotlbChoice().slotCount.value_or(0);
    if (const KernelMessage* missing = evidence.fact(Kind::PoolMissing);
        missing != nullptr && asked > defaultPoolSlots && findings.empty() &&
        evidence.swiotlbChoice().mode != ForceMode::NoForce) {
        findings.push_back({"pool_too_large",
                            Severity::Warning,
                            "The pool that was asked for did not fit",
                            fmt::format("{} did not fit in low memory, below {}, so there is no pool.",
                                        poolInWords(asked), lowLimitOf(evidence)),
                            "Ask for half as many slots, or fewer.",
                            {missing->line, evidence.commandLine()->line}});
    }
    if (findings.empty() && evidence.poolFellShort() && !evidence.facts.contains(Kind::PoolCut)) {
        const KernelMessage& range = *evidence.fact(Kind::PoolRange);
        findings.push_back(
            {"pool_too_large",
             Severity::Warning,
             "The pool is smaller than was asked for",
             fmt::format("The command line asks for {}, but the pool has {}. Probably no more fits "
                         "in low memory, below {} (inferred).",
                         poolInWords(asked), poolInWords(*range.poolSlots), lowLimitOf(evidence)),
             fmt::format("Ask for what fits, swiotlb={}. For more, use CONFIG_SWIOTLB_DYNAMIC.",
                         *range.poolSlots),
             {range.line, evidence.commandLine()->line}});
    }
    if (kernel.losesCommandLineForce && asksForForce(evidence)) {
        findings.push_back(lostForceFinding(evidence, true));
    }
    return findings;
}

std::vector<Finding> bootCautions(const BootDiagnosis& boot) {
    const BootEvidence& evidence = boot.evidence;
    std::vector<Finding> findings;
    if (evidence.kernel().mayLoseCommandLineForce && asksForForce(evidence)) {
        findings.push_back(lostForceFinding(evidence, false));
    }
    if (const KernelMessage* cut = evidence.fact(Kind::PoolCut)) {
        findings.push_back(
            {"late_pool",
             Severity::Warning,
             "The pool is smaller than was asked for",
             fmt::format("It was made late in the boot, when the largest block to be had was {}.",
                         poolInWords(*cut->poolSlots)),
             "A higher swiotlb= cannot change that. Have it made early: iommu=soft on x86.",
             {cut->line}});
    }
    if (const KernelMessage* sign = evidence.signOfNoPool();
        sign != nullptr && sign->kind != Kind::PoolReleased && boot.cause != Cause::NoPool) {
        findings.push_back(
            {"pool_missing",
             Severity::Warning,
             "There is no pool",
             "Any device that cannot reach a buffer will fail to map it.",
             "That is harmless if every device reaches all of memory or has an IOMMU. Otherwise "
             "remove any noforce, and leave the kernel enough memory below " +
                 lowLimitOf(evidence) + '.',
             {sign->line}});
    }
    return findings;
}

Finding quietFinding(const BootDiagnosis& boot) {
    const BootEvidence& evidence = boot.evidence;
    constexpr const char* silentRetries = "A clean log does not rule out a full pool: NVMe retries a failed "
                                          "mapping without a word, and only gets "
                                          "slow. To see the pool's use, run `bouncescope-capture -m "
                                          "counters` under load, and diagnose that file.";
    if (boot.cause == Cause::NoEvidence) {
        return {
            std::string(nameOf(Cause::NoEvidence)), Severity::Note, "Nothing here is about swiotlb",
            "No line tells of the bounce buffer pool or of a failed DMA mapping.",
            std::string("If you suspect it, give the whole log from the start of the boot: `sudo dmesg` or "
                        "`journalctl -k -b`. ") +
                silentRetries};
    }
    Finding finding{std::string(nameOf(Cause::Healthy)), Severity::Note, "No mapping failed in this log", "",
                    silentRetries};
    if (boot.poolSlots == 0) {
        finding.detail = "The kernel runs without a pool, and no device has asked for one.";
    } else if (boot.poolSlots) {
        finding.detail = fmt::format("The pool has {}{}.", poolInWords(*boot.poolSlots),
                                     boot.poolIsInferred ? ", inferred from the command line" : "");
    } else {
        finding.detail = "The log does not give the pool's size.";
    }
    for (const KernelMessage* sign : {evidence.signOfPool(), evidence.signOfNoPool()}) {
        if (sign != nullptr) {
            finding.evidence.push_back(sign->line);
        }
    }
    const KernelProfile kernel = evidence.kernel();
    const Platform& platform = evidence.platform();
    const bool forced =
        asksForForce(evidence) && !kernel.losesCommandLineForce && !kernel.mayLoseCommandLineForce;
    if (evidence.facts.contains(Kind::Encrypted)) {
        finding.detail += " Memory is encrypted, so devices have to bounce.";
    } else if (forced) {
        finding.detail += platform.forcesByDesign ? " Bouncing is forced, as " + platform.title + " intends."
                                                  : " Bouncing is forced, so every mapping is copied.";
    }
    if (evidence.commandLine() != nullptr && (forced || finding.evidence.empty())) {
        finding.evidence.push_back(evidence.commandLine()->line);
    }
    return finding;
}

} // namespace bouncescope
