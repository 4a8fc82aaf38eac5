#include "core/output/chart/reduction.h"

#include <algorithm>

namespace bouncescope {
namespace {

void appendStep(std::vector<ChartPoint>& steps, Nanoseconds from, Nanoseconds to, double level) {
    if (!steps.empty() && steps.back().y == level) {
        steps.back().xEnd = toAxis(to);
    } else {
        steps.push_back({.x = toAxis(from), .y = level, .xEnd = toAxis(to)});
    }
}

} // namespace

std::vector<TimeColumn> columnsOf(const RequestLog& log, TimeSpan span, Nanoseconds width) {
    std::vector<TimeColumn> columns;
    Position first = log.between(span.from, span.to).first;
    for (Nanoseconds from = span.from; from < span.to;) {
        const Nanoseconds to = std::min(span.to, (from / width + 1) * width);
        const PositionRange requests{first, log.firstAfter(to)};
        columns.push_back({{from, to}, requests, log.digest(requests)});
        first = requests.last;
        from = to;
    }
    return columns;
}

std::vector<ChartPoint> latencyPoints(const RequestLog& log, std::span<const TimeColumn> columns,
                                      RequestClass which) {
    std::vector<ChartPoint> points;
    for (const TimeColumn& column : columns) {
        const Digest::Spread& spread = column.digest.of(which);
        if (spread.count == 0) {
            continue;
        }
        std::array positions{spread.fastest.position, spread.slowest.position,
                             column.requests.first + column.requests.size() / 2};
        std::ranges::sort(positions);
        for (const Position position : positions) {
            const RequestRecord& record = log.at(position);
            if (classOf(record) == which && (points.empty() || points.back().request != record.id)) {
                points.push_back({.x = toAxis(record.end),
                                  .y = toAxis(record.latency),
                                  .label = std::string(nameOf(record.kind)),
                                  .request = record.id});
            }
        }
    }
    return points;
}

std::vector<ChartPoint> peakSlotPoints(const RequestLog& log, std::span<const TimeColumn> columns) {
    std::vector<ChartPoint> steps;
    for (const TimeColumn& column : columns) {
        if (column.requests.size() > 0) {
            appendStep(steps, column.span.from, column.span.to, column.digest.mostSlots);
        } else if (column.requests.last < log.held().last) {
            // A record holds the peak since the one before, which covers the columns between them.
            appendStep(steps, column.span.from, column.span.to, log.at(column.requests.last).slotsInUse);
        }
    }
    return steps;
}

std::vector<ChartPoint> failurePoints(const RequestLog& log, std::span<const TimeColumn> columns) {
    std::vector<ChartPoint> points;
    for (const TimeColumn& column : columns) {
        if (column.digest.withFailure > 0) {
            const RequestRecord& record = log.at(*log.firstFailure(column.requests));
            points.push_back({.x = toAxis(record.end),
                              .y = static_cast<double>(record.slotsInUse),
                              .label = std::string(labelOf(record.failure)),
                              .request = record.id});
        }
    }
    return points;
}

std::vector<ChartPoint> ratePoints(const RequestLog& log, std::span<const TimeColumn> columns,
                                   std::uint64_t (*amountOf)(const Digest&)) {
    std::vector<ChartPoint> steps;
    if (columns.empty()) {
        return steps;
    }
    constexpr std::uint64_t enoughRequests = 8;
    const Position first = columns.front().requests.first;
    Nanoseconds from = first > log.held().first ? log.at(first - 1).end : columns.front().span.from;
    Digest pending;
    const auto flush = [&](Position last) {
        // Measuring from one request's end to another's keeps column edges from beating with them.
        if (pending.count() > 0 && log.at(last - 1).end > from) {
            const Nanoseconds to = log.at(last - 1).end;
            appendStep(steps, from, to, static_cast<double>(amountOf(pending)) / toSeconds(to - from));
            from = to;
            pending = {};
        }
    };
    const auto bounces = [](const Digest& sum) { return sum.of(RequestClass::Bounced).count > 0; };
    for (const TimeColumn& column : columns) {
        // Otherwise copies would seem to start before bouncing does.
        if (column.digest.count() > 0 && bounces(column.digest) != bounces(pending)) {
            flush(column.requests.first);
        }
        pending.merge(column.digest);
        if (pending.count() >= enoughRequests) {
            flush(column.requests.last);
        }
    }
    flush(columns.back().requests.last);
    return steps;
}

} // namespace bouncescope
