#include "core/analysis/diagnosis/diagnosis.h"

#include "core/analysis/diagnosis/findings.h"
#include "core/machine/boot/command_line_warnings.h"
#include "core/machine/boot/pool_sizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iterator>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

/// No pool can be larger, since it lies in low memory.
std::uint64_t mostLowSlots(const BootEvidence& evidence) {
    return evidence.platform().memory.lowLimit.value / slotSize.count();
}

/// What this boot's kernel would make of a command line, given room.
std::uint64_t slotsAfterRounding(const std::string& cmdline, const BootEvidence& evidence) {
    constexpr std::uint64_t mostAreas = 8192;
    const KernelProfile kernel = evidence.kernel();
    const KernelMessage* areas = evidence.fact(Kind::Areas);
    BootOutcome outcome;
    outcome.cpus = static_cast<std::uint32_t>(
        areas != nullptr ? std::clamp<std::uint64_t>(areas->count, 1, mostAreas) : 1);
    PoolSizer sizer(kernel, outcome);
    for (const SwiotlbOption& option : parseCommandLine(cmdline, syntaxOf(kernel)).swiotlb) {
        sizer.apply(option);
    }
    return sizer.allocateEarly({Address{}, Address{} + 1024_GiB}).slotCount;
}

void findPoolSize(BootDiagnosis& boot) {
    const BootEvidence& evidence = boot.evidence;
    if (boot.cause == Cause::NoPool) {
        boot.poolSlots = 0;
        return;
    }
    if (evidence.firstFailure && evidence.firstFailure->poolSlots) {
        boot.poolSlots = evidence.firstFailure->poolSlots;
        return;
    }
    if (evidence.signOfNoPool() != nullptr) {
        boot.poolSlots = evidence.failures.empty() ? std::optional<std::uint64_t>(0) : std::nullopt;
        return;
    }
    if (const KernelMessage* sign = evidence.signOfPool(); sign != nullptr && sign->poolSlots > 0) {
        boot.poolSlots = sign->poolSlots;
        return;
    }
    // x86 prints no range for a pool that only swiotlb=force asked for.
    const SwiotlbSyntax syntax = syntaxOf(evidence.kernel());
    const bool forcedOnOldKernel =
        !syntax.hasAreas && parseCommandLine(evidence.commandLineText(), syntax).has(ForceMode::Force);
    if (evidence.commandLine() != nullptr && !evidence.facts.contains(Kind::Encrypted) &&
        (evidence.facts.contains(Kind::Areas) || forcedOnOldKernel)) {
        const std::uint64_t slotCount = slotsAfterRounding(evidence.commandLineText(), evidence);
        boot.poolIsInferred = slotCount > 0 && slotCount <= slotsFor(1_GiB);
        boot.poolSlots = boot.poolIsInferred ? std::optional(slotCount) : std::nullopt;
    }
}

/// Twice the largest pool that failed, and no less than the default, a later boot's pool, or what a mistaken
/// option was meant to give. A power of two is left alone by every kernel. Areas and force stay as they were
/// meant.
std::string largerPoolOption(const BootDiagnosis& boot) {
    const BootEvidence& evidence = boot.evidence;
    if (evidence.poolFellShort()) {
        return {};
    }
    const SwiotlbSyntax syntax = syntaxOf(evidence.kernel());
    SwiotlbChoice choice;
    for (const SwiotlbOption& option : parseCommandLine(evidence.commandLineText(), syntax).swiotlb) {
        const SwiotlbChoice meant = probableIntent(option.value, syntax.hasAreas);
        choice.slotCount = meant.slotCount ? meant.slotCount : choice.slotCount;
        choice.areas = option.areas ? option.areas : choice.areas;
        choice.mode = meant.mode == ForceMode::Force ? meant.mode : choice.mode;
        choice.tracksHighWater = choice.tracksHighWater || option.tracksHighWater;
    }
    const std::uint64_t meant = choice.slotCount < mostLowSlots(evidence) ? choice.slotCount.value_or(0) : 0;
    const std::uint64_t present = std::max(
        boot.largestFailedPool, boot.poolSlots.value_or(std::max<std::uint64_t>(meant, defaultPoolSlots)));
    if (2 * present >= mostLowSlots(evidence)) {
        return {};
    }
    choice.slotCount =
        std::bit_ceil(std::max<std::uint64_t>({2 * present, meant, defaultPoolSlots, boot.largestLaterPool}));
    choice.slotCount = slotsAfterRounding(swiotlbOptionText(choice), evidence);
    return swiotlbOptionText(choice);
}

Cause causeOfBoot(const BootEvidence& evidence, bool hasMistake) {
    if (!evidence.failures.empty()) {
        return evidence.failures.begin()->first;
    }
    if (hasMistake) {
        return Cause::CmdlineMistake;
    }
    const bool mentioned = evidence.signOfPool() != nullptr || evidence.signOfNoPool() != nullptr ||
                           !parseCommandLine(evidence.commandLineText()).swiotlb.empty();
    return mentioned ? Cause::Healthy : Cause::NoEvidence;
}

Finding otherBootFinding(const Diagnosis& diagnosis, std::size_t index) {
    const BootDiagnosis& boot = diagnosis.boots[index];
    Finding finding = boot.findings.front();
    finding.kind = "other_boot";
    finding.severity = Severity::Note;
    finding.title = fmt::format("Boot {} of {}, {}: {}", index + 1, diagnosis.boots.size(),
                                index < diagnosis.chosen ? "earlier" : "later", finding.title);
    if (boot.cause == Cause::Healthy && isFailure(diagnosis.verdict().cause)) {
        finding.advice = "If it ran as long and as hard as the boot that failed, the problem may be gone.";
    }
    return finding;
}

/// As printed or inferred, or else as asked for; 0 if the log gives neither.
std::uint64_t likelyPool(const BootDiagnosis& boot) {
    const std::uint64_t slotCount =
        boot.poolSlots.value_or(boot.evidence.swiotlbChoice().slotCount.value_or(0));
    return slotCount < mostLowSlots(boot.evidence) ? slotCount : 0;
}

/// `boot` has its cause and its pools.
void explainBoot(BootDiagnosis& boot) {
    const auto& failures = boot.evidence.failures;
    if (boot.evidence.firstFailure) {
        boot.usedSlots = boot.evidence.firstFailure->usedSlots;
    }
    if (boot.cause == Cause::Exhausted || boot.cause == Cause::Fragmented) {
        boot.largerPoolHelps = true;
    } else if (boot.cause == Cause::Oversized || boot.cause == Cause::AddressOverflow) {
        boot.largerPoolHelps = false;
    }
    if (boot.largerPoolHelps == true || boot.cause == Cause::FullUnknown) {
        boot.suggestedOption = largerPoolOption(boot);
    }

    const auto add = [&boot](std::vector<Finding> more) {
        std::ranges::move(more, std::back_inserter(boot.findings));
    };
    for (const auto& [cause, group] : failures) {
        boot.largestRequest = std::max(boot.largestRequest, group.largest.size);
        if (cause == boot.cause && !group.devices.empty()) {
            const bool byLargest = cause == Cause::Oversized && !group.largest.device.empty();
            boot.device = byLargest ? group.largest.device : group.devices.front();
        }
        // A line without counts adds nothing to one that has them.
        if (cause != Cause::FullUnknown ||
            (boot.cause != Cause::Exhausted && boot.cause != Cause::Fragmented)) {
            add({failureFinding(cause, boot)});
        }
    }
    add(inferredFindings(boot));
    add(commandLineFindings(boot.evidence));
    add(bootCautions(boot));
    if (boot.cause >= Cause::Healthy) {
        add({quietFinding(boot)});
    }
}

} // namespace

std::vector<BootDiagnosis> diagnoseBoots(std::vector<BootEvidence> evidence) {
    std::vector<BootDiagnosis> boots;
    std::uint64_t failed = 0;
    for (BootEvidence& ofBoot : evidence) {
        const Cause cause = causeOfBoot(ofBoot, !commandLineFindings(ofBoot).empty());
        boots.push_back({.cause = cause, .evidence = std::move(ofBoot)});
        BootDiagnosis& boot = boots.back();
        findPoolSize(boot);
        failed = std::max(
            {failed, boot.evidence.largestFullPool, mayBeForWantOfRoom(cause) ? likelyPool(boot) : 0});
    }
    std::uint64_t later = 0;
    for (std::size_t index = boots.size(); index-- > 0;) {
        BootDiagnosis& boot = boots[index];
        boot.largestFailedPool = failed;
        boot.largestLaterPool = later;
        explainBoot(boot);
        later = std::max(later, likelyPool(boot));
    }
    return boots;
}

BootDiagnosis diagnoseBoot(BootEvidence evidence) {
    return diagnoseBoots({std::move(evidence)}).front();
}

bool BootDiagnosis::suspectsLeak() const {
    return std::ranges::find(findings, "leak", &Finding::kind) != findings.end();
}

std::vector<Finding> Diagnosis::findings() const {
    std::vector<Finding> all = verdict().findings;
    if (verdict().suspectsLeak() && verdict().largerPoolHelps == true) {
        all.front().advice.insert(0,
                                  "First rule out a leak (below); until then a larger pool only buys time. ");
    }
    // Of the boots that share a cause and a pool size, only the latest is reported.
    std::vector<std::pair<Cause, std::optional<std::uint64_t>>> reported{
        {verdict().cause, verdict().poolSlots}};
    constexpr std::size_t mostOtherBoots = 6;
    for (std::size_t index = boots.size(); index-- > 0 && reported.size() <= mostOtherBoots;) {
        const std::pair kind{boots[index].cause, boots[index].poolSlots};
        const bool matters = kind.first < Cause::Healthy || (kind.first == Cause::Healthy && index > chosen);
        if (matters && std::ranges::find(reported, kind) == reported.end()) {
            reported.push_back(kind);
            all.push_back(otherBootFinding(*this, index));
        }
    }
    return all;
}

} // namespace bouncescope
