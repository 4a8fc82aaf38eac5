#pragma once

#include "core/machine/swiotlb/geometry.h"

#include <QRectF>

#include <optional>
#include <vector>

namespace bouncescope {

/// The segments that a map shows. Zooming lays fewer of them out afresh, so none is ever cut off.
struct SegmentWindow {
    std::uint32_t first = 0;
    std::uint32_t count = ~0U; ///< all of them, however the pool grows

    /// Moved and cut to lie within a pool.
    [[nodiscard]] SegmentWindow within(SlotCount poolSlots, SlotCount segment) const;
    bool operator==(const SegmentWindow&) const = default;
};

/// Segments as bars, down one column and then the next. With few of them, each folds into several lines.
class SlotGrid {
public:
    SlotGrid() = default;
    SlotGrid(const QRectF& rect, SlotCount poolSlots, SegmentWindow window = {},
             SlotCount segment = segmentSlots);

    [[nodiscard]] const QRectF& rect() const { return rect_; }
    [[nodiscard]] SegmentWindow window() const { return window_; }
    [[nodiscard]] SlotRun shown() const { return {window_.first * segment_, window_.count * segment_}; }
    [[nodiscard]] std::uint32_t columns() const { return columns_; }
    [[nodiscard]] std::uint32_t segmentsPerColumn() const { return rows_; }
    [[nodiscard]] SlotCount slotsPerSegment() const { return segment_; }
    [[nodiscard]] SlotCount slotsPerLine() const { return slotsPerLine_; }
    [[nodiscard]] QSizeF cell() const { return cell_; }

    [[nodiscard]] SlotRun slotsOfColumn(std::uint32_t column) const;
    [[nodiscard]] QRectF columnRect(std::uint32_t column) const;
    /// Of a slot that is shown.
    [[nodiscard]] QRectF rectOf(SlotIndex slot) const;
    /// Appends a rectangle for each line of the run that is shown.
    void addRects(SlotRun run, std::vector<QRectF>& rects) const;
    [[nodiscard]] std::optional<SlotIndex> slotAt(QPointF point) const;
    /// The window with twice or half the magnification for each step, and the same segment at `anchor`.
    [[nodiscard]] SegmentWindow zoomed(int steps, QPointF anchor) const;
    /// The window after the map is dragged by `offset`.
    [[nodiscard]] SegmentWindow dragged(QPointF offset) const;
    [[nodiscard]] SegmentWindow moved(std::int64_t segments) const;

private:
    [[nodiscard]] SlotIndex nearestSlot(QPointF point) const;

    QRectF rect_;
    SlotCount poolSlots_ = 0;
    SlotCount segment_ = segmentSlots;
    SegmentWindow window_{0, 0};
    std::uint32_t columns_ = 0;
    std::uint32_t rows_ = 1;
    SlotCount slotsPerLine_ = segmentSlots;
    double columnPitch_ = 1;
    QSizeF cell_{1, 1};
};

} // namespace bouncescope
