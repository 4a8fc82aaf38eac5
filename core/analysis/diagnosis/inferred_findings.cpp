#include "core/analysis/diagnosis/findings.h"
#include "core/base/format.h"
#include "core/machine/swiotlb/geometry.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

constexpr const char* watchCounters =
    "run `bouncescope-capture -m counters` on that machine under its usual load, and diagnose that file";

std::optional<Nanoseconds> timeBetween(const KernelMessage& from, const KernelMessage& to) {
    if (from.uptime && to.uptime) {
        return *to.uptime - *from.uptime;
    }
    constexpr std::chrono::hours longest{100'000};
    if (from.wallClock && to.wallClock && std::chrono::abs(*to.wallClock - *from.wallClock) < longest) {
        return *to.wallClock - *from.wallClock;
    }
    return std::nullopt;
}

std::optional<Finding> leakFinding(const BootEvidence& evidence) {
    // Traffic that is merely heavy fills a pool early, with large requests, and lets it drain again.
    constexpr std::chrono::hours lateInLife{1};
    constexpr std::chrono::minutes slowGrowth{1};
    constexpr Bytes smallRequest = 32_KiB;
    if (!evidence.trend || evidence.trend->fell) {
        return std::nullopt;
    }
    const UseTrend& trend = *evidence.trend;
    const std::uint64_t total = trend.first.poolSlots.value_or(0);
    const auto span = timeBetween(trend.first, trend.last);
    const KernelMessage* start =
        evidence.signOfPool() != nullptr ? evidence.signOfPool() : evidence.fact(Kind::Version);
    const auto age =
        trend.first.uptime || start == nullptr ? trend.first.uptime : timeBetween(*start, trend.first);
    Finding finding{"leak", Severity::Warning, "This looks like a leak (inferred)"};
    if (trend.rises >= 2 && span >= slowGrowth && (trend.peak - *trend.first.usedSlots) * 100 >= total) {
        finding.detail =
            fmt::format("Use only ever grows: from {} to {} slots over {}.",
                        formatCount(*trend.first.usedSlots), formatCount(trend.peak), spanInWords(*span));
        finding.evidence = {trend.first.line, trend.last.line};
    } else if (age >= lateInLife && total > 0 && *trend.first.usedSlots * 100 >= total * 95 &&
               trend.first.size <= smallRequest) {
        finding.detail =
            fmt::format("The first failure in the log came after {} of uptime, when even a small "
                        "request found no room, and the log never shows the pool draining.",
                        spanInWords(*age));
        finding.evidence = {trend.first.line};
    } else {
        return std::nullopt;
    }
    finding.detail +=
        " A driver that maps buffers and never unmaps them does this. It need not be the one that "
        "fails.";
    finding.advice =
        fmt::format("A larger pool only delays a leak. To confirm it, {}. CONFIG_DMA_API_DEBUG then "
                    "shows whose mappings pile up.",
                    watchCounters);
    return finding;
}

std::optional<Finding> alignmentFinding(const BootEvidence& evidence) {
    const auto group = evidence.failures.find(Cause::Fragmented);
    if (group == evidence.failures.end()) {
        return std::nullopt;
    }
    const KernelMessage& failure = group->second.first;
    const std::uint64_t blockersPerSegment =
        segmentSlots / std::max<std::uint64_t>(1, slotsFor(*failure.size));
    if (*failure.usedSlots >= *failure.poolSlots / segmentSlots * blockersPerSegment) {
        return std::nullopt;
    }
    return Finding{
        "alignment",
        Severity::Warning,
        "Scattered buffers alone cannot explain it (inferred)",
        "So few slots were in use that some segment had room, unless use fell just before the message. "
        "The device's alignment (min_align_mask) or boundary rule probably ruled that room out.",
        "If a larger pool changes nothing, make the requests smaller: for a disk, lower "
        "queue/max_sectors_kb to 128.",
        {failure.line}};
}

} // namespace

std::vector<Finding> inferredFindings(const BootDiagnosis& boot) {
    std::vector<Finding> findings;
    for (auto finding : {leakFinding(boot.evidence), alignmentFinding(boot.evidence)}) {
        if (finding) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace bouncescope
