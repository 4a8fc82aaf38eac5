#pragma once

#include "core/base/basis.h"
#include "core/base/units.h"

#include <array>
#include <map>
#include <span>
#include <string>

namespace bouncescope {

/// Every constant that a simulated time rests on.
enum class Cost {
    GuestWork,
    DriverWork,
    CopyFixed,
    CopyRate,
    SearchFixed,
    SearchPerSlot,
    Free,
    LockHandover,
    LockContention,
    Kick,
    RetryDelay,
    PoolGrowth,
    RemountDelay,
    HostService,
    HostRate,
    HostThreads,
    HostBandwidth,
    HostOperations,
    DiskService,
    DiskRate,
    DiskThreads,
    DiskBandwidth,
    DiskWriteBandwidth,
    DiskOperations,
    NetService,
    NetRate,
    NetBandwidth,
    NetOperations,
    Aperture,
    JitterPercent,
};

inline constexpr std::size_t costCount = static_cast<std::size_t>(Cost::JitterPercent) + 1;

enum class CostUnit { Time, BytesPerSecond, Count };

struct CostDefinition {
    Cost cost;
    std::string_view name;
    CostUnit unit;
    std::int64_t minimum;
    std::int64_t maximum;
    std::string_view help;
};

std::span<const CostDefinition> costDefinitions();
/// Throws InputError, also for a value out of the cost's range.
std::int64_t parseCost(const CostDefinition& definition, std::string_view text);

class CostModel {
public:
    CostModel() = default;
    /// A platform's constants. An override, keyed by name, counts as assumed.
    CostModel(const std::string& platform, const std::map<std::string, std::int64_t>& overrides);

    [[nodiscard]] std::int64_t value(Cost cost) const { return values_[static_cast<std::size_t>(cost)]; }
    [[nodiscard]] Nanoseconds time(Cost cost) const { return Nanoseconds{value(cost)}; }
    [[nodiscard]] Nanoseconds timeToMove(Bytes size, Cost rate) const {
        return Nanoseconds{static_cast<std::int64_t>(size.count() * 1'000'000'000U /
                                                     static_cast<std::uint64_t>(value(rate)))};
    }
    /// For a cost that counts operations a second.
    [[nodiscard]] Nanoseconds timeForOne(Cost operations) const {
        return Nanoseconds{1'000'000'000 / value(operations)};
    }
    [[nodiscard]] Nanoseconds timeToCopy(Bytes size) const {
        return size == 0_B ? Nanoseconds{0} : time(Cost::CopyFixed) + timeToMove(size, Cost::CopyRate);
    }

    [[nodiscard]] Basis basisOf(Cost cost) const { return bases_[static_cast<std::size_t>(cost)]; }
    /// Fitted if any constant is, since a fit absorbs the assumed ones around it; else the weakest.
    [[nodiscard]] Basis basis() const;

    void set(Cost cost, std::int64_t value, Basis basis);

private:
    std::array<std::int64_t, costCount> values_{};
    std::array<Basis, costCount> bases_{};
};

} // namespace bouncescope
