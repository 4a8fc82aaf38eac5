#include "core/analysis/diagnosis/counter_diagnosis.h"

#include "core/analysis/diagnosis/findings.h"
#include "core/base/format.h"
#include "core/machine/swiotlb/geometry.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

QuotedLine sampleLine(const CounterSample& sample) {
    return {sample.line, fmt::format("time_s={:.2f} used={} slots={}{}", toSeconds(sample.uptime),
                                     sample.used, sample.slotCount,
                                     sample.highWater ? fmt::format(" hiwater={}", *sample.highWater) : "")};
}

const CounterSample& peakSample(const CounterSamples& table) {
    return table.busiest().used == table.peak()
               ? table.busiest()
               : *std::ranges::find(table.samples, std::optional(table.peak()), &CounterSample::highWater);
}

BootEvidence evidenceOfCounters(const CounterSamples& table) {
    BootEvidence evidence{.firstLine = 1};
    const auto addText = [&](Kind kind, const char* key) {
        if (table.header.contains(key)) {
            evidence.facts[kind] = {.kind = kind,
                                    .line = quoteLine(0, fmt::format("{}={}", key, table.text(key))),
                                    .text = quoteLine(0, table.text(key)).text};
        }
    };
    addText(Kind::Version, "release");
    addText(Kind::CommandLine, "cmdline");
    if (const auto cpus = table.number("cpus")) {
        evidence.facts[Kind::Cpus] = {.kind = Kind::Cpus, .count = *cpus};
    }
    const CounterSample& peak = peakSample(table);
    const Kind pool = peak.slotCount > 0 ? Kind::PoolRange : Kind::PoolReleased;
    evidence.facts[pool] = {.kind = pool, .line = sampleLine(peak), .poolSlots = peak.slotCount};
    if (peak.slotCount > 0 && std::uint64_t{table.peak()} * 10 >= std::uint64_t{peak.slotCount} * 9) {
        FailureGroup& group = evidence.failures[Cause::Exhausted];
        group.first = {.kind = Kind::Full,
                       .line = sampleLine(peak),
                       .poolSlots = peak.slotCount,
                       .usedSlots = table.peak()};
    }
    return evidence;
}

/// Traffic comes and goes, but a leak lifts the least use of each stretch above that of the one before.
std::optional<Finding> risingFloorFinding(const CounterSamples& table) {
    constexpr std::size_t stretches = 5;
    const std::span<const CounterSample> samples = table.samples;
    if (samples.size() < stretches) {
        return std::nullopt;
    }
    std::vector<CounterSample> floors;
    for (std::size_t index = 0; index < stretches; ++index) {
        const std::size_t from = samples.size() * index / stretches;
        const auto stretch = samples.subspan(from, samples.size() * (index + 1) / stretches - from);
        floors.push_back(std::ranges::min(stretch, {}, &CounterSample::used));
        const bool atCeiling =
            std::uint64_t{floors.back().used} * 100 >= std::uint64_t{floors.back().slotCount} * 99;
        if (index > 0 && floors[index].used <= floors[index - 1].used && (index < 3 || !atCeiling)) {
            return std::nullopt;
        }
    }
    const SlotCount growth = floors.back().used - std::min(floors.back().used, floors.front().used);
    const Nanoseconds span = floors.back().uptime - floors.front().uptime;
    if (growth < segmentSlots / 2 || span <= Nanoseconds{0}) {
        return std::nullopt;
    }
    Finding finding{"leak",
                    Severity::Warning,
                    "This looks like a leak (inferred)",
                    fmt::format("Use only ever grows: its low point rose from {} to {} slots over {}.",
                                formatCount(floors.front().used), formatCount(floors.back().used),
                                spanInWords(span)),
                    "A larger pool only delays a leak. Stop the load: if use does not fall, a driver is not "
                    "unmapping its buffers, and CONFIG_DMA_API_DEBUG shows whose mappings pile up.",
                    {sampleLine(floors.front()), sampleLine(floors.back())}};
    constexpr double furthestForecast = 1e8;
    const double secondsLeft = toSeconds(span) * (samples.back().slotCount - samples.back().used) / growth;
    if (secondsLeft >= 1 && secondsLeft < furthestForecast) {
        finding.detail +=
            fmt::format(" At that rate the pool is full in about {}.",
                        spanInWords(std::chrono::seconds(static_cast<std::int64_t>(secondsLeft))));
    }
    return finding;
}

} // namespace

BootDiagnosis diagnoseCounters(const CounterSamples& table) {
    BootDiagnosis boot = diagnoseBoot(evidenceOfCounters(table));
    const CounterSample& peak = peakSample(table);
    const std::string use = fmt::format(
        "Use peaked at {} of {} slots ({}%), by {}.", formatCount(table.peak()), formatCount(peak.slotCount),
        std::uint64_t{table.peak()} * 100 / std::max<SlotCount>(1, peak.slotCount),
        peak.used == table.peak() ? "the busiest of " + formatCountOf(table.samples.size(), "sample")
                                  : "the kernel's high-water mark, which may date from before the capture");
    if (boot.cause == Cause::Exhausted) {
        boot.findings.front().title = "The pool ran out of slots, or nearly (inferred)";
        boot.findings.front().detail =
            use + " Counters do not show failures; the kernel's log does, except NVMe's.";
    } else if (boot.cause == Cause::Healthy && peak.slotCount > 0) {
        boot.findings.back().title = "The pool had room";
        boot.findings.back().detail =
            use + (peak.highWater
                       ? ""
                       : " This kernel keeps no high-water mark, so a burst between samples is missed.");
        boot.findings.back().advice = "Counters cannot show a fragmented pool or a mapping over 256 KiB. For "
                                      "those, diagnose the kernel's log.";
    }
    if (auto leak = risingFloorFinding(table)) {
        boot.findings.insert(boot.findings.begin() + (boot.cause == Cause::Healthy ? 0 : 1),
                             std::move(*leak));
    }
    if (table.cutShort) {
        boot.findings.push_back({"cut_short",
                                 Severity::Note,
                                 "The file is cut short",
                                 "Its last row is incomplete, and was left out.",
                                 "Copy the file again if the capture ran for longer.",
                                 {sampleLine(table.samples.back())}});
    }
    return boot;
}

} // namespace bouncescope
