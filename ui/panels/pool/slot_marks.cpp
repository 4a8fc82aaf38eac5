#include "ui/panels/pool/slot_marks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace bouncescope {
namespace {

struct PixelSpan {
    int top = 0;
    int bottom = 0;
    int left = 0;
    int right = 0;
};

// The large buffers first, so that the small ones show on top of them.
constexpr std::array<std::pair<Direction, BufferRole>, 3> inks{
    {{Direction::FromDevice, BufferRole::Payload},
     {Direction::ToDevice, BufferRole::Payload},
     {Direction::ToDevice, BufferRole::Descriptors}}};
using SpanLayers = std::array<std::vector<PixelSpan>, trailShades * inks.size()>;

std::size_t layerOf(const OwnedRun& owned) {
    const std::size_t shade =
        std::min<std::size_t>(trailShades - 1, std::size_t{owned.age} * trailShades / trailRequests);
    std::size_t ink = owned.direction == Direction::ToDevice ? 1 : 0;
    if (owned.role == BufferRole::Descriptors) {
        ink = 2;
    }
    return (trailShades - 1 - shade) * inks.size() + ink;
}

void appendSpan(std::vector<PixelSpan>& spans, const PixelSpan& span) {
    if (!spans.empty()) {
        PixelSpan& last = spans.back();
        if (last.top == span.top && last.bottom == span.bottom && span.left <= last.right &&
            span.right >= last.left) {
            last.left = std::min(last.left, span.left);
            last.right = std::max(last.right, span.right);
            return;
        }
    }
    spans.push_back(span);
}

void mergeOnLattice(std::vector<PixelSpan>& spans, int step) {
    const auto down = [step](int value) { return value / step * step; };
    for (PixelSpan& span : spans) {
        span = {down(span.top), down(span.bottom + step - 1), down(span.left), down(span.right + step - 1)};
    }
    std::ranges::sort(spans, [](const PixelSpan& a, const PixelSpan& b) {
        return std::tie(a.top, a.bottom, a.left) < std::tie(b.top, b.bottom, b.left);
    });
    std::vector<PixelSpan> merged;
    for (const PixelSpan& span : spans) {
        appendSpan(merged, span);
    }
    spans = std::move(merged);
}

std::size_t spanCount(const SpanLayers& layers) {
    std::size_t count = 0;
    for (const auto& layer : layers) {
        count += layer.size();
    }
    return count;
}

} // namespace

std::vector<SlotMarks> marksOf(const std::vector<OwnedRun>& runs, const SlotGrid& grid, int smallest) {
    SpanLayers layers;
    std::vector<QRectF> rects;
    const QRect bounds = grid.rect().toRect();
    for (const OwnedRun& owned : runs) {
        rects.clear();
        grid.addRects(owned.run, rects);
        for (const QRectF& rect : rects) {
            const int top = std::min(qRound(rect.top()), bounds.bottom() + 1 - smallest);
            const int left = std::min(qRound(rect.left()), bounds.right() + 1 - smallest);
            appendSpan(layers.at(layerOf(owned)), {top, std::max(qRound(rect.bottom()), top + smallest), left,
                                                   std::max(qRound(rect.right()), left + smallest)});
        }
    }
    for (int step = 1; spanCount(layers) > mostSlotMarks; step *= 2) {
        for (auto& layer : layers) {
            mergeOnLattice(layer, step);
        }
    }
    std::vector<SlotMarks> marks;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        if (layers[layer].empty()) {
            continue;
        }
        const auto [direction, role] = inks.at(layer % inks.size());
        marks.push_back({direction, role, trailShades - 1 - static_cast<int>(layer / inks.size()), {}});
        for (const PixelSpan& span : layers[layer]) {
            marks.back().rects.push_back(
                QRectF(QPointF(span.left, span.top), QPointF(span.right, span.bottom)) & QRectF(bounds));
        }
    }
    return marks;
}

} // namespace bouncescope
