#include "ui/panels/pool/slot_grid.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace bouncescope {
namespace {

std::uint32_t segmentsIn(SlotCount count, SlotCount segment) {
    return static_cast<std::uint32_t>(divideUp(count, segment));
}

} // namespace

SegmentWindow SegmentWindow::within(SlotCount poolSlots, SlotCount segment) const {
    const std::uint32_t total = segmentsIn(poolSlots, segment);
    const std::uint32_t kept = std::min(count, total);
    return {std::min(first, total - kept), kept};
}

SlotGrid::SlotGrid(const QRectF& rect, SlotCount poolSlots, SegmentWindow window, SlotCount segment)
    : rect_(rect), poolSlots_(poolSlots), segment_(segment), window_(window.within(poolSlots, segment)),
      slotsPerLine_(segment) {
    if (rect.isEmpty() || window_.count == 0) {
        window_ = {0, 0};
        return;
    }
    double best = -1;
    const auto consider = [&](std::uint32_t columns, SlotCount slotsPerLine) {
        const auto rows = static_cast<std::uint32_t>(divideUp(window_.count, columns));
        const double gap = std::min(5.0, rect.width() / columns / 12);
        const double pitch = (rect.width() + gap) / columns;
        const QSizeF size((pitch - gap) / slotsPerLine, rect.height() * slotsPerLine / segment_ / rows);
        // A run is read along its line, so height is worth more than width.
        if (const double score = std::min(size.width() * 1.7, size.height()); score > best) {
            best = score;
            columns_ = static_cast<std::uint32_t>(divideUp(window_.count, rows));
            rows_ = rows;
            slotsPerLine_ = slotsPerLine;
            columnPitch_ = pitch;
            cell_ = size;
        }
    };
    for (std::uint32_t columns = 1; columns <= std::min(window_.count, 64U); columns *= 2) {
        consider(columns, segment_);
    }
    for (SlotCount slotsPerLine = segment_ / 2; slotsPerLine >= 16; slotsPerLine /= 2) {
        consider(1, slotsPerLine);
    }
}

SlotRun SlotGrid::slotsOfColumn(std::uint32_t column) const {
    return {(window_.first + column * rows_) * segment_,
            std::min(rows_, window_.count - column * rows_) * segment_};
}

QRectF SlotGrid::columnRect(std::uint32_t column) const {
    const SlotRun run = slotsOfColumn(column);
    return {rectOf(run.first).topLeft(), rectOf(run.end() - 1).bottomRight()};
}

QRectF SlotGrid::rectOf(SlotIndex slot) const {
    const SlotCount offset = slot - window_.first * segment_;
    const SlotCount column = offset / (rows_ * segment_);
    const SlotCount line = offset % (rows_ * segment_) / slotsPerLine_;
    return {rect_.left() + column * columnPitch_ + offset % slotsPerLine_ * cell_.width(),
            rect_.top() + line * cell_.height(), cell_.width(), cell_.height()};
}

void SlotGrid::addRects(SlotRun run, std::vector<QRectF>& rects) const {
    const SlotIndex end = std::min(run.end(), shown().end());
    for (SlotIndex slot = std::max(run.first, shown().first); slot < end;) {
        const SlotCount length = std::min(end - slot, slotsPerLine_ - slot % slotsPerLine_);
        rects.push_back(rectOf(slot));
        rects.back().setWidth(length * cell_.width());
        slot += length;
    }
}

SlotIndex SlotGrid::nearestSlot(QPointF point) const {
    const auto index = [](double position, std::uint32_t count) {
        return static_cast<std::uint32_t>(std::clamp(position, 0.0, count - 1.0));
    };
    const QPointF inside = point - rect_.topLeft();
    const std::uint32_t column = index(inside.x() / columnPitch_, columns_);
    const std::uint32_t line = index(inside.y() / cell_.height(), rows_ * segment_ / slotsPerLine_);
    return shown().first + column * rows_ * segment_ + line * slotsPerLine_ +
           index((inside.x() - column * columnPitch_) / cell_.width(), slotsPerLine_);
}

std::optional<SlotIndex> SlotGrid::slotAt(QPointF point) const {
    if (columns_ == 0 || !rect_.contains(point)) {
        return std::nullopt;
    }
    const SlotIndex slot = nearestSlot(point);
    return slot < std::min(shown().end(), poolSlots_) ? std::optional(slot) : std::nullopt;
}

SegmentWindow SlotGrid::zoomed(int steps, QPointF anchor) const {
    if (columns_ == 0) {
        return {};
    }
    const double wanted = std::max(1.0, std::ldexp(std::bit_ceil(window_.count), -steps));
    if (wanted >= segmentsIn(poolSlots_, segment_)) {
        return {};
    }
    const SlotGrid next(rect_, poolSlots_, {0, static_cast<std::uint32_t>(wanted)}, segment_);
    return next.moved(std::int64_t{nearestSlot(anchor) / segment_} - next.nearestSlot(anchor) / segment_);
}

SegmentWindow SlotGrid::dragged(QPointF offset) const {
    const double segmentHeight = cell_.height() * segment_ / slotsPerLine_;
    return moved(-std::llround(offset.y() / segmentHeight) - std::llround(offset.x() / columnPitch_) * rows_);
}

SegmentWindow SlotGrid::moved(std::int64_t segments) const {
    const std::int64_t last = segmentsIn(poolSlots_, segment_) - window_.count;
    if (last == 0 || columns_ == 0) {
        return {};
    }
    return {static_cast<std::uint32_t>(std::clamp<std::int64_t>(window_.first + segments, 0, last)),
            window_.count};
}

} // namespace bouncescope
