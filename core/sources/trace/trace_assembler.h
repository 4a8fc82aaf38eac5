#pragma once

#include "core/sources/trace/slot_owners.h"
#include "core/sources/trace/trace_event.h"

#include <map>

namespace bouncescope {

/// Joins events, in the order of their times, into mappings and requests. It takes any sequence of
/// them, and counts what does not pair up.
class TraceAssembler {
public:
    explicit TraceAssembler(std::string name) { trace_.name = std::move(name); }

    /// For what a file's header says.
    [[nodiscard]] Trace& trace() { return trace_; }
    /// Throws InputError beyond the limits.
    void add(const TraceEvent& event);
    /// Throws InputError if no event was about bounces or 9p.
    Trace finish();

private:
    /// A map call that has not returned.
    struct Call {
        TraceIndex mapping = 0;
        bool entered = false; ///< the kprobe has fired, and not only the tracepoint
        std::optional<std::uint64_t> granted;
    };
    struct Task {
        TraceIndex request = noTraceIndex;
        std::vector<Call> calls; ///< an interrupt can map in the middle of its task's own map
    };
    /// The low bits of the original addresses that a device's bounce addresses kept.
    struct KeptBits {
        std::uint64_t changed = 0;
        bool offsetWithinSlot = false;
    };

    void advanceClock(Nanoseconds time);
    Task& taskOf(const TraceEvent& event);
    std::uint16_t deviceOf(const TraceEvent& event);
    void issue(const TraceEvent& event);
    void answer(const TraceEvent& event);
    Call& beginMapping(const TraceEvent& event);
    void enterMap(const TraceEvent& event);
    void leaveMap(const TraceEvent& event);
    void copy(const TraceEvent& event);
    void unmap(const TraceEvent& event);
    void grant(TraceIndex index, std::uint64_t address);
    void evict(TraceIndex owner);
    void release(TraceIndex index);
    [[nodiscard]] std::optional<SlotIndex> slotAt(std::uint64_t address) const;
    TraceIndex& ownerAt(std::uint64_t address);
    void addStep(PoolStep::Kind kind, TraceIndex mapping, std::uint32_t bytes = 0);
    void checkLimit(std::size_t count, std::size_t most, const char* what) const;

    Trace trace_;
    std::optional<Nanoseconds> start_;
    std::unordered_map<std::uint64_t, Task> tasks_;
    std::map<std::string, std::uint16_t, std::less<>> deviceNumbers_;
    std::vector<KeptBits> keptBits_;
    std::map<std::pair<std::uint64_t, std::uint16_t>, TraceIndex> awaited_; ///< by client and tag
    SlotOwners owners_;
};

} // namespace bouncescope
