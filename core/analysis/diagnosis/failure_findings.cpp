#include "core/analysis/diagnosis/findings.h"
#include "core/base/format.h"
#include "core/machine/boot/command_line.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/swiotlb/geometry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

std::string whoFailed(const FailureGroup& group) {
    return group.devices.empty() ? "A device" : group.devices.front();
}

std::string requestInWords(const KernelMessage& failure) {
    return failure.size ? formatBytes(*failure.size) : "a buffer";
}

std::string tally(const FailureGroup& group, const BootEvidence& evidence) {
    std::string text;
    if (group.count > 1) {
        text += fmt::format(" The log shows {} like this.", formatCountOf(group.count, "failure"));
    }
    if (evidence.suppressed > 0 && &group == &evidence.failures.begin()->second) {
        text += fmt::format(" The kernel's rate limit hid {} more, so this boot had at least {}.",
                            formatCount(evidence.suppressed), formatCount(evidence.failureCount()));
    }
    if (group.devices.size() > 1) {
        text +=
            fmt::format(" It also hit {}.", fmt::join(group.devices.begin() + 1, group.devices.end(), ", "));
    }
    return text;
}

/// People take the unchanged sz: for a sign that their option did nothing.
std::string optionTookEffect(const BootDiagnosis& boot) {
    const auto asked = boot.evidence.swiotlbChoice().slotCount;
    if (!asked || *asked <= defaultPoolSlots || boot.poolSlots < asked || boot.poolIsInferred) {
        return {};
    }
    return fmt::format(" The swiotlb= option did take effect: the pool has {}.",
                       poolInWords(*boot.poolSlots));
}

std::string useInWords(const KernelMessage& failure) {
    return fmt::format("{} of {} slots ({}%) were in use", formatCount(*failure.usedSlots),
                       formatCount(*failure.poolSlots), *failure.usedSlots * 100 / *failure.poolSlots);
}

/// Why the suggestion is more than twice this boot's pool, if the rest of the log is the reason.
std::string otherPoolsInWords(const BootDiagnosis& boot) {
    if (boot.largestLaterPool > boot.largestFailedPool) {
        return fmt::format("A later boot already has {}. ", poolInWords(boot.largestLaterPool));
    }
    return boot.largestFailedPool > boot.poolSlots.value_or(boot.largestFailedPool)
               ? fmt::format("A pool of {} failed too. ", poolInWords(boot.largestFailedPool))
               : "";
}

std::string enlargeAdvice(const BootDiagnosis& boot) {
    const std::string dynamic = fmt::format(
        "a kernel with CONFIG_SWIOTLB_DYNAMIC ({} or later), whose pool grows on demand, or fewer "
        "requests in flight (shorter queues and rings)",
        firstReleaseWith(&KernelBehaviour::canGrowPool));
    constexpr std::uint64_t automaticCap = slotsFor(1_GiB);
    const BootEvidence& evidence = boot.evidence;
    if (evidence.poolFellShort()) {
        return fmt::format(
            "The kernel could not get the pool that was asked for, so a higher swiotlb= will not "
            "enlarge it. Use {}.",
            dynamic);
    }
    if (boot.largerPoolHelps != true) {
        return "A larger pool would help with these failures, but not with the first finding. Deal with that "
               "first.";
    }
    if (boot.suggestedOption.empty()) {
        return fmt::format("{}Low memory, below {}, has no room for twice this pool. Use {}.",
                           otherPoolsInWords(boot), lowLimitOf(evidence), dynamic);
    }
    const std::uint64_t slotCount = *swiotlbChoiceOf(boot.suggestedOption).slotCount;
    std::string advice =
        fmt::format("{}Boot with {}, a pool of {}. {}", otherPoolsInWords(boot), boot.suggestedOption,
                    formatBytes(slotSize * slotCount), evidence.platform().commandLineAdvice);
    if (slotCount <= automaticCap) {
        return advice +
               " The log cannot show how much more was wanted: `bouncescope size` finds that from a trace.";
    }
    if (evidence.facts.contains(Kind::Encrypted) && boot.poolSlots == automaticCap) {
        advice += " 1 GiB is the most that an encrypted guest takes by itself.";
    }
    return advice + fmt::format(" So large a pool may not fit in low memory, below {}; the kernel then {}. "
                                "In that case use {}.",
                                lowLimitOf(evidence),
                                evidence.kernel().halvesPool ? "halves it and logs \"size adjusted\""
                                                             : "makes no pool at all",
                                dynamic);
}

void describeOversized(Finding& finding, const FailureGroup& group) {
    const KernelMessage& failure = group.largest;
    finding.title = "One mapping is larger than 256 KiB";
    finding.detail =
        fmt::format("{} asked to map {} at once (sz: is the request, not the pool). A mapping must fit in "
                    "one segment of 128 "
                    "slots, 256 KiB, however large or empty the pool is.",
                    failure.device.empty() ? whoFailed(group) : failure.device, requestInWords(failure));
    finding.advice = "A larger pool will not help. ";
    if (group.coherent) {
        finding.detail +=
            " It was a coherent allocation, which fell back to the pool when no memory within the "
            "device's reach was free in one piece.";
        finding.advice +=
            "Give it contiguous memory: enable CMA (CONFIG_DMA_CMA) with a cma= size that covers "
            "it, or have the driver set a wider coherent mask or allocate less at once.";
    } else {
        finding.advice +=
            "The driver must split its transfers at 256 KiB (dma_max_mapping_size() gives the "
            "limit; for a disk, lower queue/max_sectors_kb). Or avoid bouncing: turn on an IOMMU, "
            "or widen the DMA mask if the device can.";
    }
    const auto isDriver = [&](const char* name) { return failure.device.starts_with(name); };
    if (failure.size == 2_MiB && (isDriver("amdgpu") || isDriver("radeon") || isDriver("nouveau"))) {
        finding.advice +=
            " Graphics drivers around 4.15 try a 2 MiB page first and then take small ones, so if "
            "nothing else goes wrong, the message is harmless.";
    }
}

void describeSetupPanic(Finding& finding) {
    finding.title = "The kernel could not set up the pool";
    finding.detail = "It found no memory for the table of the pool's slots, and stopped during the boot.";
    finding.advice = "The table grows with the pool, so ask for fewer slots in swiotlb=. Or leave the kernel "
                     "more memory (check crashkernel=, memmap= and mem=).";
}

void describeNoPool(Finding& finding, const FailureGroup& group, const BootEvidence& evidence) {
    const CommandLine line = parseCommandLine(evidence.commandLineText(), syntaxOf(evidence.kernel()));
    const KernelMessage& failure = group.first;
    const KernelMessage* sign = evidence.signOfNoPool();
    finding.title = "A device needs the pool, and there is none";
    finding.detail = whoFailed(group) + " had to bounce " + requestInWords(failure);
    if (failure.mask && failure.address) {
        finding.detail += fmt::format(" at {:#x}, with a {}-bit mask", failure.address->value,
                                      std::bit_width(*failure.mask));
    }
    finding.detail += sign == nullptr && failure.kind == Kind::BufferOverflow
                          ? ", and the log shows no pool (inferred from the kind of message)."
                          : ", and the kernel has no pool.";
    if (line.mode() == ForceMode::NoForce || failure.kind == Kind::BounceForbidden) {
        finding.advice =
            "Remove noforce from swiotlb= on the command line: it forbids the pool that this device "
            "needs.";
    } else if (line.iommuOff) {
        finding.advice = "Remove iommu=off from the command line, or replace it by iommu=soft: it turns the "
                         "pool off too.";
    } else if (sign != nullptr && sign->kind == Kind::PoolMissing) {
        finding.advice = "The kernel found no room for the pool below " + lowLimitOf(evidence) +
                         ". Ask for a smaller one, or leave it "
                         "more low memory (check crashkernel=, memmap= and mem=).";
    } else {
        finding.advice =
            "Make the kernel keep a pool: iommu=soft on x86, or swiotlb=force elsewhere, in a kernel "
            "with CONFIG_SWIOTLB. Or turn on an IOMMU. The log from the start of the boot shows why "
            "there was none.";
    }
    if (sign != nullptr) {
        finding.evidence.push_back(sign->line);
    }
    if ((line.mode() == ForceMode::NoForce || line.iommuOff) && sign != evidence.commandLine()) {
        finding.evidence.push_back(evidence.commandLine()->line);
    }
}

void describeOverflow(Finding& finding, const FailureGroup& group) {
    const KernelMessage& failure = group.first;
    const std::string reach =
        failure.mask ? fmt::format("its {}-bit mask", std::bit_width(*failure.mask)) : "its reach";
    const bool byBus = failure.mask && failure.busLimit != 0 && failure.busLimit < *failure.mask;
    const std::string limit = byBus ? fmt::format("its bus's limit of {:#x}", failure.busLimit) : reach;
    if (failure.kind == Kind::SlotOverflow) {
        finding.title = "The pool lies beyond the device's reach";
        finding.detail =
            fmt::format("{} got a slot, but the pool itself, at bus address {:#x}, lies beyond {}.",
                        whoFailed(group), failure.address->value, limit);
    } else {
        finding.title = "An address lies beyond the device's reach";
        finding.detail =
            fmt::format("{} was given {:#x}, which lies beyond {}. There is a pool, so either this "
                        "mapping cannot bounce or the pool is out of reach too.",
                        whoFailed(group), failure.address->value, limit);
    }
    finding.advice =
        "A larger pool will not help. The driver must set a wider DMA mask if the device can, or the "
        "bus must show memory at lower addresses (dma-ranges in the device tree), or an IOMMU must "
        "translate.";
}

void describeUnknown(Finding& finding, const FailureGroup& group, const BootDiagnosis& boot) {
    finding.title = "The pool refused a mapping; the log cannot say why";
    finding.detail = fmt::format("{} could not map {}{}. {}, so the pool may be exhausted or fragmented{}.",
                                 whoFailed(group), requestInWords(group.largest),
                                 group.largest.size ? " (the request's size, not the pool's)" : "",
                                 group.first.cutShort ? "The line is cut short before its counts"
                                                      : "The message has no counts, as in kernels before 5.2",
                                 group.largest.size ? "" : ", or the request too large");
    finding.advice =
        fmt::format("Collect more: {}, or /sys/kernel/debug/swiotlb/io_tlb_used while it fails. Meanwhile {} "
                    "is worth a try. "
                    "If that only delays the failure, a driver is probably not unmapping its buffers.",
                    group.first.cutShort ? "the whole line (dmesg > log.txt)"
                                         : "the same failure's log on a newer kernel",
                    boot.suggestedOption.empty() ? "a larger pool" : boot.suggestedOption);
}

} // namespace

Finding failureFinding(Cause cause, const BootDiagnosis& boot) {
    const FailureGroup& group = boot.evidence.failures.at(cause);
    const KernelMessage& failure = cause == Cause::Oversized ? group.largest : group.first;
    Finding finding{
        .kind = std::string(nameOf(cause)), .severity = Severity::Failure, .evidence = {failure.line}};
    if (failure.kind == Kind::SetupPanic) {
        describeSetupPanic(finding);
    } else if (cause == Cause::NoPool) {
        describeNoPool(finding, group, boot.evidence);
    } else if (cause == Cause::Oversized) {
        describeOversized(finding, group);
    } else if (cause == Cause::Exhausted) {
        finding.title = "The pool ran out of slots";
        finding.detail =
            fmt::format("{} asked for {} while {}. In the message, sz: is the request, not the pool.",
                        whoFailed(group), requestInWords(failure), useInWords(failure));
        finding.advice = enlargeAdvice(boot);
    } else if (cause == Cause::Fragmented) {
        finding.title = "The pool has room, but not in one piece";
        finding.detail = fmt::format(
            "{} asked for {} (sz: is the request, not the pool) while {}. {}", whoFailed(group),
            requestInWords(failure), useInWords(failure),
            slotsFor(*failure.size) == segmentSlots
                ? "Exactly 256 KiB is allowed, but it needs a wholly free segment of 128 slots, and none was."
                : fmt::format("It needs {} in a row within one segment of 128, and no segment had them.",
                              formatCountOf(slotsFor(*failure.size), "slot")));
        finding.advice = enlargeAdvice(boot) + " Smaller requests help too.";
    } else if (cause == Cause::FullUnknown) {
        describeUnknown(finding, group, boot);
    } else {
        describeOverflow(finding, group);
    }
    finding.detail += (cause == boot.cause ? optionTookEffect(boot) : "") + tally(group, boot.evidence);
    if (group.coherent && group.coherent->number != failure.line.number) {
        finding.evidence.push_back(*group.coherent);
    }
    if (const KernelMessage* hidden = boot.evidence.fact(Kind::Suppressed);
        hidden != nullptr && cause == boot.cause && group.count > 0) {
        finding.evidence.push_back(hidden->line);
    }
    return finding;
}

} // namespace bouncescope
