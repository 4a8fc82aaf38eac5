#pragma once

#include "core/output/chart/run_charts.h"

namespace bouncescope {

/// The requests that end within a few pixels' worth of time.
struct TimeColumn {
    TimeSpan span;
    PositionRange requests;
    Digest digest;
};

/// Edges fall on multiples of the width, so that points stay put while a chart scrolls.
std::vector<TimeColumn> columnsOf(const RequestLog& log, TimeSpan span, Nanoseconds width);

/// Each column's fastest, slowest and middle request of one class.
std::vector<ChartPoint> latencyPoints(const RequestLog& log, std::span<const TimeColumn> columns,
                                      RequestClass which);
/// Steps at each column's peak.
std::vector<ChartPoint> peakSlotPoints(const RequestLog& log, std::span<const TimeColumn> columns);
/// The first request of each column that met a failed mapping, at the slots then in use.
std::vector<ChartPoint> failurePoints(const RequestLog& log, std::span<const TimeColumn> columns);
/// Steps of an amount per second. Sparse columns are joined, so that a rate is not just noise.
std::vector<ChartPoint> ratePoints(const RequestLog& log, std::span<const TimeColumn> columns,
                                   std::uint64_t (*amountOf)(const Digest&));

inline double toAxis(Nanoseconds time) {
    return static_cast<double>(time.count());
}

} // namespace bouncescope
