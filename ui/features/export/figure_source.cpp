#include "ui/features/export/figure_source.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>

namespace bouncescope {
namespace {

/// The first request that met a failure, or else one at the pool's peak.
std::optional<Position> mostTellingPosition(const RequestLog& log) {
    PositionRange range = log.held();
    if (const auto failure = log.firstFailure(range); failure || range.size() == 0) {
        return failure;
    }
    const SlotCount peak = log.digest(range).mostSlots;
    // The later half is preferred, where the slot map has a trail.
    while (range.size() > 1) {
        const Position middle = range.first + range.size() / 2;
        const bool first = range == log.held() ? log.digest({middle, range.last}).mostSlots < peak
                                               : log.digest({range.first, middle}).mostSlots == peak;
        (first ? range.last : range.first) = middle;
    }
    return range.first;
}

} // namespace

std::vector<ChartedRun> FigureSource::runs() const {
    return chartedRuns(*run, baseline.get(), playhead.value_or(never));
}

TimeSpan FigureSource::span() const {
    return range && range->second > range->first ? TimeSpan{range->first, range->second}
                                                 : wholeSpanOf(runs());
}

Nanoseconds FigureSource::timeAt(double fraction) const {
    return std::min(span().at(fraction), playhead.value_or(never));
}

Nanoseconds FigureSource::instant() const {
    if (playhead) {
        return std::min(*playhead, run->end);
    }
    const RequestLog& log = run->requests;
    const auto position = mostTellingPosition(log);
    if (!position) {
        return run->end;
    }
    const RequestRecord& record = log.at(*position);
    if (record.failure != FailureCause::None) {
        return record.end;
    }
    const Nanoseconds before = *position > log.held().first ? log.at(*position - 1).end : record.start();
    return record.end - (record.end - std::max(before, record.start())) / 2;
}

std::optional<RequestDetail> FigureSource::chosenRequest() const {
    const RequestLog& log = run->requests;
    if (request) {
        auto detail = *request > 0 ? run->details->request(*request) : std::nullopt;
        if (!detail) {
            throw InputError("the run has no request " + std::to_string(*request) +
                             "; `run --csv` lists their numbers");
        }
        return detail;
    }
    if (log.held().size() == 0) {
        return std::nullopt;
    }
    const Position position =
        playhead ? std::min(log.firstAfter(*playhead), log.held().last - 1) : *mostTellingPosition(log);
    return run->details->request(log.at(position).id);
}

std::shared_ptr<const Scenario> FigureSource::savedScenario() const {
    if (!run->scenario || !run->scenario->loop || run->scenario->until) {
        return run->scenario;
    }
    auto ended = std::make_shared<Scenario>(*run->scenario);
    ended->until = std::max(playhead.value_or(run->end), Nanoseconds{1});
    return ended;
}

} // namespace bouncescope
