#pragma once

#include "core/machine/swiotlb/pool.h"

namespace bouncescope {

/// A pool's place in its list: 0 is the one that boot made.
using PoolIndex = std::uint16_t;

/// One area that a search locked, and how many candidates it looked at there.
struct AreaVisit {
    std::uint32_t area = 0;
    std::uint32_t examined = 0;
};

struct PoolGrant {
    PoolIndex pool = 0;
    Grant grant;
};

/// The pool that boot made, and those that CONFIG_SWIOTLB_DYNAMIC has added. Each has its own address, but
/// slots and areas are numbered on through the list, so that one map can show them all.
class PoolList {
public:
    explicit PoolList(Pool first, AddressRange growthRoom = {}, Bytes page = 4_KiB);

    /// Searches the newest pool first.
    [[nodiscard]] std::variant<PoolGrant, Refusal> allocate(const Need& need, CpuId cpu);
    void release(PoolIndex pool, SlotRun run);

    /// Adds a lasting pool, as the kernel's worker does. False if there is no room for one.
    bool grow();

    /// Of the last call to allocate.
    [[nodiscard]] std::span<const AreaVisit> visits() const { return visits_; }

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] const Pool& at(std::size_t pool) const { return entries_[pool].pool; }
    [[nodiscard]] std::uint32_t areaOf(PoolIndex pool, SlotIndex slot) const;
    [[nodiscard]] Address addressOf(PoolIndex pool, SlotIndex slot) const;

    // Of all pools together.
    [[nodiscard]] SlotCount segment() const { return at(0).geometry().segment; }
    [[nodiscard]] std::vector<AreaState> areas() const;
    [[nodiscard]] std::uint32_t areaCount() const;
    [[nodiscard]] SlotCount slotCount() const;
    [[nodiscard]] SlotCount used() const { return used_; }
    [[nodiscard]] SlotCount largestFreeRun() const;

private:
    struct Entry {
        Pool pool;
        SlotIndex firstSlot = 0;
        std::uint32_t firstArea = 0;
    };

    std::vector<Entry> entries_;
    AddressRange room_; ///< still free for added pools
    Bytes largestBlock_;
    SlotCount used_ = 0;
    std::vector<AreaVisit> visits_;
};

} // namespace bouncescope
