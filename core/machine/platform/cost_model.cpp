#include "core/machine/platform/cost_model.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/machine/platform/platform.h"

#include <algorithm>

namespace bouncescope {
namespace {

constexpr std::int64_t longestCost = 10'000'000'000;
constexpr std::int64_t slowestRate = 1 << 20;
constexpr std::int64_t fastestRate = std::int64_t{1} << 50;

constexpr CostDefinition timeCost(Cost cost, std::string_view name, std::string_view help,
                                  std::int64_t minimum = 0) {
    return {cost, name, CostUnit::Time, minimum, longestCost, help};
}

constexpr CostDefinition rateCost(Cost cost, std::string_view name, std::string_view help) {
    return {cost, name, CostUnit::BytesPerSecond, slowestRate, fastestRate, help};
}

constexpr CostDefinition operationsCost(Cost cost, std::string_view name, std::string_view help) {
    return {cost, name, CostUnit::Count, 1, 1'000'000'000, help};
}

// The minimums of 1 ns keep the clock moving.
constexpr std::array<CostDefinition, costCount> costTable{
    timeCost(Cost::GuestWork, "guest_work", "Guest CPU time for one 9p request, DMA aside", 1),
    timeCost(Cost::DriverWork, "driver_work", "Guest CPU time for one disk request or packet, DMA aside", 1),
    timeCost(Cost::CopyFixed, "copy_fixed", "The fixed part of one bounce copy"),
    rateCost(Cost::CopyRate, "copy_rate", "Bytes a second that a CPU copies to or from the pool"),
    timeCost(Cost::SearchFixed, "search_fixed", "Taking an area's lock to search it"),
    timeCost(Cost::SearchPerSlot, "search_per_slot", "Examining, marking or clearing one slot"),
    timeCost(Cost::Free, "free", "Taking an area's lock to free a run"),
    timeCost(Cost::LockHandover, "lock_handover",
             "Moving an area's lock and counters from another CPU's cache"),
    timeCost(Cost::LockContention, "lock_contention",
             "What taking a busy area lock adds, times the square root of the CPUs ahead"),
    timeCost(Cost::Kick, "kick", "Telling the device that a request waits"),
    timeCost(Cost::RetryDelay, "retry_delay", "How long a driver waits after a failed mapping", 1000),
    timeCost(Cost::PoolGrowth, "pool_growth", "How long CONFIG_SWIOTLB_DYNAMIC takes to add a pool"),
    timeCost(Cost::RemountDelay, "remount_delay", "How long a looping workload waits to mount again"),
    timeCost(Cost::HostService, "host_service", "The 9p server's time for one message"),
    rateCost(Cost::HostRate, "host_rate", "Bytes a second that one thread of the 9p server moves"),
    CostDefinition{Cost::HostThreads, "host_threads", CostUnit::Count, 1, 1024,
                   "Messages that the 9p server works on at once"},
    rateCost(Cost::HostBandwidth, "host_bandwidth", "Bytes a second that the share's device moves in all"),
    operationsCost(Cost::HostOperations, "host_operations",
                   "Messages a second that the share's device takes in all"),
    timeCost(Cost::DiskService, "disk_service", "The disk's time for one request"),
    rateCost(Cost::DiskRate, "disk_rate", "Bytes a second that the disk moves for one request"),
    CostDefinition{Cost::DiskThreads, "disk_threads", CostUnit::Count, 1, 1024,
                   "Requests that the disk works on at once"},
    rateCost(Cost::DiskBandwidth, "disk_bandwidth", "Bytes a second that a disk reads in all"),
    rateCost(Cost::DiskWriteBandwidth, "disk_write_bandwidth", "Bytes a second that a disk writes in all"),
    operationsCost(Cost::DiskOperations, "disk_operations", "Requests a second that a disk takes in all"),
    timeCost(Cost::NetService, "net_service", "The time for one packet in one queue of a card"),
    rateCost(Cost::NetRate, "net_rate", "Bytes a second that one queue of a card moves"),
    rateCost(Cost::NetBandwidth, "net_bandwidth",
             "Bytes a second that a card moves in all, in each direction"),
    operationsCost(Cost::NetOperations, "net_operations",
                   "Packets a second that a card moves in all, in each direction"),
    timeCost(Cost::Aperture, "aperture",
             "Opening and closing a window on guest memory, on a host that needs them"),
    CostDefinition{Cost::JitterPercent, "jitter_percent", CostUnit::Count, 0, 90,
                   "How far host times and delays stray either way"},
};

} // namespace

std::span<const CostDefinition> costDefinitions() {
    return costTable;
}

std::int64_t parseCost(const CostDefinition& definition, std::string_view text) {
    const std::int64_t value = definition.unit == CostUnit::Time
                                   ? parseTime(text).count()
                                   : static_cast<std::int64_t>(parseBytes(text).count());
    if (value < definition.minimum || value > definition.maximum) {
        throw InputError("it is out of this cost's range; see 'list --settings'");
    }
    return value;
}

CostModel::CostModel(const std::string& platform, const std::map<std::string, std::int64_t>& overrides)
    : CostModel(findPlatform(platform).costs) {
    for (const CostDefinition& definition : costTable) {
        if (const auto given = overrides.find(std::string(definition.name)); given != overrides.end()) {
            set(definition.cost, given->second, Basis::Assumed);
        }
    }
}

void CostModel::set(Cost cost, std::int64_t value, Basis basis) {
    values_.at(static_cast<std::size_t>(cost)) = value;
    bases_.at(static_cast<std::size_t>(cost)) = basis;
}

Basis CostModel::basis() const {
    return std::ranges::count(bases_, Basis::Fitted) > 0 ? Basis::Fitted : std::ranges::max(bases_);
}

} // namespace bouncescope
