#include "core/machine/platform/cost_model.h"

#include "core/base/parse.h"
#include "core/base/resources.h"

#include <toml++/toml.h>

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
    timeCost(Cost::Kick, "kick", "Telling the device that a request waits"),
    timeCost(Cost::RetryDelay, "retry_delay", "How long a driver waits after a failed mapping", 1000),
    timeCost(Cost::PoolGrowth, "pool_growth", "How long CONFIG_SWIOTLB_DYNAMIC takes to add a pool"),
    timeCost(Cost::RemountDelay, "remount_delay", "How long a looping workload waits to mount again"),
    timeCost(Cost::HostService, "host_service", "The 9p server's time for one message"),
    rateCost(Cost::HostRate, "host_rate", "Bytes a second that one thread of the 9p server moves"),
    CostDefinition{Cost::HostThreads, "host_threads", CostUnit::Count, 1, 1024,
                   "Messages that the 9p server works on at once"},
    timeCost(Cost::DiskService, "disk_service", "The disk's time for one request"),
    rateCost(Cost::DiskRate, "disk_rate", "Bytes a second that the disk moves for one request"),
    CostDefinition{Cost::DiskThreads, "disk_threads", CostUnit::Count, 1, 1024,
                   "Requests that the disk works on at once"},
    timeCost(Cost::Aperture, "aperture",
             "Opening and closing a window on guest memory, on a host that needs them"),
    CostDefinition{Cost::JitterPercent, "jitter_percent", CostUnit::Count, 0, 90,
                   "How far host times and delays stray either way"},
};

std::int64_t parseCost(std::string_view text, CostUnit unit) {
    return unit == CostUnit::Time ? parseTime(text).count()
                                  : static_cast<std::int64_t>(parseBytes(text).count());
}

} // namespace

std::span<const CostDefinition> costDefinitions() {
    return costTable;
}

CostModel::CostModel(const std::string& platform, const std::map<std::string, std::int64_t>& overrides) {
    static const auto byPlatform = [] {
        std::map<std::string, CostModel> models;
        for (const std::string& name : resourceNames("platforms")) {
            CostModel model;
            model.read("qemu");
            model.read(name);
            models.emplace(name, model);
        }
        return models;
    }();
    *this = byPlatform.at(platform);
    for (const CostDefinition& definition : costTable) {
        if (const auto given = overrides.find(std::string(definition.name)); given != overrides.end()) {
            values_.at(static_cast<std::size_t>(definition.cost)) = given->second;
            bases_.at(static_cast<std::size_t>(definition.cost)) = Basis::Assumed;
        }
    }
}

void CostModel::read(const std::string& platform) {
    const toml::table file = toml::parse(findResource("platforms/" + platform + ".toml").value());
    for (const CostDefinition& definition : costTable) {
        if (const auto entry = file["costs"][definition.name]) {
            const auto index = static_cast<std::size_t>(definition.cost);
            const auto* const basisName =
                std::ranges::find(basisNames, entry["basis"].value<std::string_view>().value());
            values_.at(index) = parseCost(entry["value"].value<std::string_view>().value(), definition.unit);
            bases_.at(index) = static_cast<Basis>(basisName - basisNames.begin());
        }
    }
}

Basis CostModel::basis() const {
    return std::ranges::count(bases_, Basis::Fitted) > 0 ? Basis::Fitted : std::ranges::max(bases_);
}

} // namespace bouncescope
