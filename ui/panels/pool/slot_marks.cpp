#include "ui/panels/pool/slot_marks.h"

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

// The large buffers first, so that the small ones show on top of them.
constexpr std::array<std::pair<Direction, BufferRole>, 3> inks{
    {{Direction::FromDevice, BufferRole::Payload},
     {Direction::ToDevice, BufferRole::Payload},
     {Direction::ToDevice, BufferRole::Descriptors}}};

/// Rectangles by shade, the faintest first, and then by ink.
class MarkLayers {
public:
    void add(int shade, std::size_t ink, const QRectF& rect) {
        layers_.at(static_cast<std::size_t>(trailShades - 1 - shade) * inks.size() + ink).push_back(rect);
    }

    std::vector<SlotMarks> take() {
        std::vector<SlotMarks> marks;
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            if (!layers_[layer].empty()) {
                const auto [direction, role] = inks.at(layer % inks.size());
                marks.push_back({direction, role, trailShades - 1 - static_cast<int>(layer / inks.size()),
                                 std::move(layers_[layer])});
            }
        }
        return marks;
    }

private:
    std::array<std::vector<QRectF>, trailShades * inks.size()> layers_;
};

std::size_t inkOf(const OwnedRun& owned) {
    if (owned.role == BufferRole::Descriptors) {
        return 2;
    }
    return owned.direction == Direction::ToDevice ? 1 : 0;
}

int shadeOf(std::uint32_t age) {
    return static_cast<int>(std::min(age, trailRequests - 1) * trailShades / trailRequests);
}

QRectF onPixels(const QRectF& rect, const QRectF& bounds, int smallest) {
    const int left = std::min(qRound(rect.left()), qRound(bounds.right()) - smallest);
    const int top = std::min(qRound(rect.top()), qRound(bounds.bottom()) - smallest);
    return QRect(left, top, std::max(qRound(rect.right()) - left, smallest),
                 std::max(qRound(rect.bottom()) - top, smallest));
}

std::vector<SlotMarks> exactMarks(const std::vector<OwnedRun>& runs, const SlotGrid& grid, int smallest) {
    MarkLayers layers;
    std::vector<QRectF> rects;
    for (const OwnedRun& owned : runs) {
        rects.clear();
        grid.addRects(owned.run, rects);
        for (const QRectF& rect : rects) {
            layers.add(shadeOf(owned.age), inkOf(owned), onPixels(rect, grid.rect(), smallest));
        }
    }
    return layers.take();
}

struct SlotTile {
    SlotIndex first = 0;
    std::array<SlotCount, inks.size()> taken{};
    std::uint32_t age = trailRequests;
};

/// In slots across and lines down: about square, and few enough.
std::pair<SlotCount, SlotCount> tileSizeFor(const SlotGrid& grid) {
    SlotCount across = 1;
    SlotCount down = 1;
    while (grid.shown().length / across / down > mostSlotMarks) {
        const bool widens =
            across < grid.slotsPerLine() && across * grid.cell().width() < down * grid.cell().height();
        (widens ? across : down) *= 2;
    }
    return {across, down};
}

std::vector<SlotMarks> tiledMarks(const std::vector<OwnedRun>& runs, const SlotGrid& grid) {
    const auto [across, down] = tileSizeFor(grid);
    const SlotRun shown = grid.shown();
    const SlotCount line = grid.slotsPerLine();
    const SlotCount column = grid.segmentsPerColumn() * grid.slotsPerSegment();
    const std::size_t bands = divideUp(column, std::uint64_t{line} * down);
    std::vector<SlotTile> tiles(grid.columns() * bands * (line / across));
    for (const OwnedRun& owned : runs) {
        const SlotIndex end = std::min(owned.run.end(), shown.end());
        for (SlotIndex slot = std::max(owned.run.first, shown.first); slot < end;) {
            const SlotCount offset = slot - shown.first;
            const SlotCount length = std::min(end - slot, across - offset % across);
            const SlotCount linesDown = offset % column / line;
            SlotTile& tile = tiles[(offset / column * bands + linesDown / down) * (line / across) +
                                   offset % line / across];
            tile.first = slot - linesDown % down * line - offset % across;
            tile.taken[inkOf(owned)] += length;
            tile.age = std::min(tile.age, owned.age);
            slot += length;
        }
    }
    MarkLayers layers;
    for (const SlotTile& tile : tiles) {
        const SlotCount taken = tile.taken[0] + tile.taken[1] + tile.taken[2];
        if (taken == 0) {
            continue;
        }
        const SlotCount linesLeft =
            (grid.slotsOfColumn((tile.first - shown.first) / column).end() - tile.first + line - 1) / line;
        const SlotCount lines = std::min(down, linesLeft);
        const SlotCount size = across * lines;
        const auto emptiness = static_cast<int>((size - std::min(taken, size)) * trailShades / size);
        const QRectF rect =
            grid.rectOf(tile.first) | grid.rectOf(tile.first + (lines - 1) * line + across - 1);
        layers.add(std::max(emptiness, shadeOf(tile.age)),
                   static_cast<std::size_t>(std::ranges::max_element(tile.taken) - tile.taken.begin()),
                   onPixels(rect, grid.rect(), 1));
    }
    return layers.take();
}

} // namespace

bool needsTiles(const std::vector<OwnedRun>& runs, const SlotGrid& grid) {
    if (runs.size() <= mostSlotMarks) {
        return false;
    }
    const auto inView = [shown = grid.shown()](const OwnedRun& owned) {
        return owned.run.first >= shown.first && owned.run.first < shown.end();
    };
    return static_cast<std::size_t>(std::ranges::count_if(runs, inView)) > mostSlotMarks;
}

std::vector<SlotMarks> marksOf(const std::vector<OwnedRun>& runs, const SlotGrid& grid, int smallest) {
    return needsTiles(runs, grid) ? tiledMarks(runs, grid) : exactMarks(runs, grid, smallest);
}

} // namespace bouncescope
