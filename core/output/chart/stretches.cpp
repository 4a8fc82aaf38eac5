#include "core/output/chart/stretches.h"

#include "core/base/format.h"
#include "core/output/chart/reduction.h"

#include <algorithm>

namespace bouncescope {
namespace {

struct Stretch {
    RequestClass mostly = RequestClass::Bounced;
    bool mixed = false;
    double meanLatency = 0;
    std::uint64_t count = 0;
};

std::size_t epochCountOf(const Run& run) {
    return run.epochs ? run.epochs->size() : 1;
}

TimeSpan epochSpanOf(const ChartedRun& charted, std::size_t epoch) {
    const Run& run = *charted.run;
    const Nanoseconds next = epoch + 1 < epochCountOf(run) ? (*run.epochs)[epoch + 1].start : never;
    return {run.epochs ? (*run.epochs)[epoch].start : Nanoseconds{0},
            std::min({next, charted.until, run.end})};
}

Stretch stretchOf(const RequestLog& log, TimeSpan span) {
    PositionRange range = log.between(span.from, span.to);
    // Requests in flight at a change finish under the settings before it.
    constexpr std::uint64_t mostStragglers = 64;
    const Position lookUntil = std::min(range.last, range.first + mostStragglers);
    for (Position position = range.first; position < lookUntil; ++position) {
        if (log.at(position).start() < span.from) {
            range.first = position + 1;
        }
    }
    const Digest digest = log.digest(range);
    if (digest.count() == 0) {
        return {};
    }
    const RequestClass mostly =
        std::ranges::max(allRequestClasses, {}, [&](RequestClass which) { return digest.of(which).count; });
    return {mostly, digest.of(mostly).count * 10 < digest.count() * 9,
            toAxis(digest.totalLatency) / static_cast<double>(digest.count()), digest.count()};
}

/// Empty where the difference could be chance, or just another part of the workload.
std::string comparisonOf(const Stretch& stretch, const Stretch& reference) {
    constexpr std::uint64_t fewestRequests = 4;
    if (std::min(stretch.count, reference.count) < fewestRequests ||
        std::min(stretch.meanLatency, reference.meanLatency) <= 0 || stretch.mostly == RequestClass::Failed ||
        reference.mostly == RequestClass::Failed) {
        return {};
    }
    const double ratio = stretch.meanLatency / reference.meanLatency;
    const double size = std::max(ratio, 1 / ratio);
    if (size < (stretch.mostly == reference.mostly ? 1.25 : 1.05)) {
        return {};
    }
    return formatRatio(size) + (ratio > 1 ? " slower" : " faster");
}

} // namespace

std::string_view wordFor(RequestClass which) {
    constexpr std::array words{"bounced", "direct", "failed"};
    return words.at(static_cast<std::size_t>(which));
}

ChartInk inkFor(RequestClass which) {
    constexpr std::array inks{ChartInk::Bounced, ChartInk::Direct, ChartInk::Failure};
    return inks.at(static_cast<std::size_t>(which));
}

std::vector<ChartBand> stretchesOf(std::span<const ChartedRun> runs, TimeSpan span, bool withRatios) {
    const ChartedRun& subject = runs.back();
    const bool againstFirstRun = runs.size() > 1 && epochCountOf(*runs.front().run) == 1;
    const ChartedRun& base = againstFirstRun ? runs.front() : subject;
    Stretch reference;
    for (std::size_t epoch = 0; epoch < epochCountOf(*base.run) && reference.count == 0; ++epoch) {
        reference = stretchOf(base.run->requests, epochSpanOf(base, epoch));
    }
    std::vector<ChartBand> bands;
    for (std::size_t epoch = 0; epoch < epochCountOf(*subject.run); ++epoch) {
        const TimeSpan whole = epochSpanOf(subject, epoch);
        const TimeSpan shown{std::max(whole.from, span.from), std::min(whole.to, span.to)};
        const bool visible = shown.length() > span.length() / 500;
        const Stretch stretch = visible ? stretchOf(subject.run->requests, whole) : Stretch{};
        if (stretch.count == 0) {
            continue;
        }
        const std::string word = (subject.name.empty() ? "" : subject.name + " ") +
                                 (stretch.mixed ? "mostly " : "") + std::string(wordFor(stretch.mostly));
        std::string label = word;
        if (const std::string comparison = comparisonOf(stretch, reference);
            withRatios && !comparison.empty()) {
            label += ": " + comparison + (againstFirstRun ? " than " + base.name : "");
        }
        bands.push_back({toAxis(shown.from), toAxis(shown.to), label, word, inkFor(stretch.mostly),
                         stretch.mostly != RequestClass::Bounced && epochCountOf(*subject.run) > 1});
    }
    return bands;
}

std::vector<ChartMarker> changeMarkersOf(const Run& run, TimeSpan span) {
    std::vector<ChartMarker> markers;
    for (std::size_t index = 1; index < epochCountOf(run); ++index) {
        if (const Epoch& epoch = (*run.epochs)[index]; epoch.start >= span.from && epoch.start <= span.to) {
            markers.push_back({toAxis(epoch.start), epoch.label});
        }
    }
    return markers;
}

} // namespace bouncescope
