#include "core/analysis/calibration/probes.h"

#include "core/machine/swiotlb/geometry.h"

#include <array>
#include <atomic>
#include <cstring>
#include <thread>
#include <utility>

namespace bouncescope {
namespace {

using ProbeClock = std::chrono::steady_clock;

double nanosecondsSince(ProbeClock::time_point start) {
    return std::chrono::duration<double, std::nano>(ProbeClock::now() - start).count();
}

/// A ticket lock, and what an area keeps beside it: its counters, and the slot table in other cache lines.
struct ProbedArea {
    static constexpr std::size_t cacheLine = 64;
    struct alignas(cacheLine) SlotEntry {
        std::uint64_t uses = 0;
    };

    alignas(cacheLine) std::atomic<std::uint64_t> nextTicket = 0;
    std::atomic<std::uint64_t> served = 0;
    unsigned lastHolder = 0;
    std::uint64_t handovers = 0;
    std::array<SlotEntry, 2> table{};
    alignas(cacheLine) std::atomic<bool> stops = false;

    void hold(unsigned holder) {
        const std::uint64_t ticket = nextTicket.fetch_add(1, std::memory_order_relaxed);
        // Unlike in the kernel, the thread ahead may have lost its CPU.
        constexpr int longestSpin = 10'000;
        for (int spins = 0; served.load(std::memory_order_acquire) != ticket; ++spins) {
            if (spins >= longestSpin) {
                std::this_thread::yield();
            }
        }
        handovers += std::exchange(lastHolder, holder) != holder ? 1 : 0;
        for (SlotEntry& entry : table) {
            ++entry.uses;
        }
        served.store(ticket + 1, std::memory_order_release);
    }
};

} // namespace

CopyProbe::CopyProbe() : pool_((slotSize * defaultPoolSlots).count(), 1), buffers_((4_MiB).count(), 2) {}

double CopyProbe::nanosecondsFor(Bytes size) {
    const std::size_t step = roundUp(size.count(), slotSize.count());
    const std::size_t mappings = (32_MiB).count() / step;
    // Through a pointer, so that the compiler can neither drop nor shorten a copy.
    void* (*const volatile copy)(void*, const void*, std::size_t) = std::memcpy;
    cursor_ = roundUp(cursor_, step);
    const auto start = ProbeClock::now();
    for (std::size_t mapping = 0; mapping < mappings; ++mapping, cursor_ += step) {
        char* const slots = &pool_[cursor_ % pool_.size()];
        char* const buffer = &buffers_[mapping * size.count() % buffers_.size()];
        copy(slots, buffer, size.count());
        copy(buffer, slots, size.count());
    }
    return nanosecondsSince(start) / static_cast<double>(2 * mappings);
}

double nanosecondsForLock(unsigned threads) {
    constexpr double duration = 10e6;
    constexpr int holdsBetweenLooks = 32;
    ProbedArea area;
    const auto start = ProbeClock::now();
    {
        std::vector<std::jthread> others;
        for (unsigned holder = 1; holder < threads; ++holder) {
            others.emplace_back([&area, holder] {
                while (!area.stops.load(std::memory_order_relaxed)) {
                    area.hold(holder);
                }
            });
        }
        while (nanosecondsSince(start) < duration) {
            for (int held = 0; held < holdsBetweenLooks; ++held) {
                area.hold(0);
            }
        }
        area.stops = true;
    }
    // With several threads, time in which one ran alone must not pass for cheap handovers.
    const std::uint64_t holds = area.served;
    if (threads > 1 && (area.handovers * 2 < holds || area.handovers < 1000)) {
        return std::numeric_limits<double>::infinity();
    }
    return nanosecondsSince(start) / static_cast<double>(threads > 1 ? area.handovers : holds);
}

} // namespace bouncescope
