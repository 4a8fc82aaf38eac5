#include "core/machine/kernel/kernel_catalog.h"

#include "core/base/data_table.h"
#include "core/base/parse.h"
#include "core/base/resources.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

namespace bouncescope {
namespace {

struct BehaviourFlag {
    std::string_view key;
    bool KernelBehaviour::* member;
};

constexpr std::array behaviourFlags{
    BehaviourFlag{"has_areas", &KernelBehaviour::hasAreas},
    BehaviourFlag{"last_mode_wins", &KernelBehaviour::lastModeWins},
    BehaviourFlag{"matches_mode_as_prefix", &KernelBehaviour::matchesModeAsPrefix},
    BehaviourFlag{"noforce_means_one_slot", &KernelBehaviour::noforceMeansOneSlot},
    BehaviourFlag{"zero_slots_mean_default", &KernelBehaviour::zeroSlotsMeanDefault},
    BehaviourFlag{"has_init_flags", &KernelBehaviour::hasInitFlags},
    BehaviourFlag{"has_force_flag", &KernelBehaviour::hasForceFlag},
    BehaviourFlag{"loses_command_line_force", &KernelBehaviour::losesCommandLineForce},
    BehaviourFlag{"may_lose_command_line_force", &KernelBehaviour::mayLoseCommandLineForce},
    BehaviourFlag{"force_logs_range", &KernelBehaviour::forceLogsRange},
    BehaviourFlag{"resizes_for_encryption", &KernelBehaviour::resizesForEncryption},
    BehaviourFlag{"default_size_is_no_choice", &KernelBehaviour::defaultSizeIsNoChoice},
    BehaviourFlag{"halves_pool", &KernelBehaviour::halvesPool},
    BehaviourFlag{"limits_areas_to_pool", &KernelBehaviour::limitsAreasToPool},
    BehaviourFlag{"can_grow_pool", &KernelBehaviour::canGrowPool},
    BehaviourFlag{"keeps_offset", &KernelBehaviour::keepsOffset},
    BehaviourFlag{"pads_runs", &KernelBehaviour::padsRuns},
    BehaviourFlag{"reports_padded_size", &KernelBehaviour::reportsPaddedSize},
    BehaviourFlag{"searches_pool_by_pool", &KernelBehaviour::searchesPoolByPool},
    BehaviourFlag{"copies_in_every_direction", &KernelBehaviour::copiesInEveryDirection},
    BehaviourFlag{"bounces_small_buffers", &KernelBehaviour::bouncesSmallBuffers},
    BehaviourFlag{"shrinks_kmalloc_pool", &KernelBehaviour::shrinksKmallocPool},
    BehaviourFlag{"has_restricted_pools", &KernelBehaviour::hasRestrictedPools},
    BehaviourFlag{"xen_tells_limit", &KernelBehaviour::xenTellsLimit},
    BehaviourFlag{"iommu_tells_limit", &KernelBehaviour::iommuTellsLimit},
    BehaviourFlag{"sizes_buffers_by_message", &KernelBehaviour::sizesBuffersByMessage},
    BehaviourFlag{"stats_entries_twice", &KernelBehaviour::statsEntriesTwice},
    BehaviourFlag{"transfers_page_by_page", &KernelBehaviour::transfersPageByPage},
    BehaviourFlag{"checks_capability_on_write", &KernelBehaviour::checksCapabilityOnWrite},
    BehaviourFlag{"mmap_mode_caches_data", &KernelBehaviour::mmapModeCachesData},
    BehaviourFlag{"flushes_on_close", &KernelBehaviour::flushesOnClose},
    BehaviourFlag{"reads_bare_cache_options", &KernelBehaviour::readsBareCacheOptions},
    BehaviourFlag{"has_readahead_mode", &KernelBehaviour::hasReadaheadMode},
    BehaviourFlag{"virtiofs_retries", &KernelBehaviour::virtiofsRetries},
    BehaviourFlag{"fuse_lists_by_callers_buffer", &KernelBehaviour::fuseListsByCallersBuffer},
    BehaviourFlag{"fuse_lists_in_one_piece", &KernelBehaviour::fuseListsInOnePiece},
    BehaviourFlag{"fuse_widens_readahead", &KernelBehaviour::fuseWidensReadahead},
};

KernelVersion parseVersion(const std::string& text) {
    const auto release = parseRelease(text);
    if (!release) {
        throw InputError(inQuotes(text) + " is no release, such as 6.1, 6.1.40 or 5.19-rc2");
    }
    return release->version;
}

/// A series has a change from its first candidate on.
KernelVersion parseBoundary(const std::string& text) {
    const KernelVersion version = parseVersion(text);
    return version.step == KernelVersion::latest ? version.at(0) : version;
}

SearchWalk parseWalk(const std::string& text) {
    constexpr std::array<std::string_view, 3> names{"strided", "matched", "aligned"};
    const auto* const found = std::ranges::find(names, text);
    if (found == names.end()) {
        throw InputError(inQuotes(text) + " is not strided, matched or aligned");
    }
    return static_cast<SearchWalk>(found - names.begin());
}

template <typename Value>
std::function<void(KernelBehaviour&)> behaviourSetter(Value KernelBehaviour::* member, Value value) {
    return [member, value = std::move(value)](KernelBehaviour& behaviour) { behaviour.*member = value; };
}

std::function<void(KernelBehaviour&)> readBehaviourValue(const DataTable& row) {
    const std::string key = row.text("key");
    if (key == "search") {
        return behaviourSetter(&KernelBehaviour::searchWalk, row.parsed("value", parseWalk));
    }
    if (key == "default_msize") {
        return behaviourSetter(&KernelBehaviour::defaultMsize, row.parsed("value", parseBytes));
    }
    if (key == "no_room_message") {
        return behaviourSetter(&KernelBehaviour::noRoomMessage, row.text("value"));
    }
    std::vector<std::string> keys{"search", "default_msize", "no_room_message"};
    for (const BehaviourFlag& flag : behaviourFlags) {
        if (flag.key == key) {
            return behaviourSetter(flag.member, row.parsed("value", parseBoolean));
        }
        keys.emplace_back(flag.key);
    }
    row.fail("key", "unknown behaviour " + inQuotes(key) + suggestion(key, keys));
}

BehaviourRange readBehaviourRange(const DataTable& row) {
    row.allowOnly(
        {"key", "value", "text", "since", "until", "backports", "assumed_backports", "development_only"});
    BehaviourRange range{.key = row.text("key"),
                         .text = row.textOr("text"),
                         .apply = readBehaviourValue(row),
                         .developmentOnly = row.flag("development_only")};
    if (row.has("since")) {
        range.since = row.parsed("since", parseBoundary);
    }
    if (row.has("until")) {
        range.until = row.parsed("until", parseBoundary);
    }
    for (const auto& [key, isAssumed] :
         {std::pair{"backports", false}, std::pair{"assumed_backports", true}}) {
        for (const std::string& text : row.texts(key)) {
            const auto release = parseRelease(text);
            if (!release || release->version.step == KernelVersion::latest) {
                row.fail(key, inQuotes(text) + " is no point release, such as 6.1.40");
            }
            range.backports.push_back({release->version, isAssumed});
        }
    }
    return range;
}

KnownKernel readKnownKernel(const DataTable& row) {
    row.allowOnly({"name", "remark", "recorded", "read", "commit", "in_all"});
    return {.name = row.text("name"),
            .version = row.parsed("name", parseVersion),
            .remark = row.text("remark"),
            .recorded = row.textOr("recorded"),
            .read = row.textOr("read"),
            .commit = row.textOr("commit"),
            .isInAll = row.flag("in_all")};
}

KernelCatalog extendedCatalog(KernelCatalog catalog, std::string_view text, const std::string& fileName) {
    const DataTable file = DataTable::parse(text, fileName);
    file.allowOnly({"kernels", "vendors", "behaviours"});
    for (const DataTable& row : file.tables("kernels")) {
        KnownKernel kernel = readKnownKernel(row);
        const auto place =
            std::ranges::lower_bound(catalog.kernels, kernel.version, {}, &KnownKernel::version);
        if (place != catalog.kernels.end() && place->version == kernel.version) {
            row.fail("name", "there is already a kernel " + place->name);
        }
        catalog.kernels.insert(place, std::move(kernel));
    }
    for (const DataTable& row : file.tables("vendors")) {
        row.allowOnly({"vendor", "mark", "series", "behaves_as"});
        catalog.vendors.push_back({row.text("vendor"), row.text("mark"), row.parsed("series", parseVersion),
                                   row.parsed("behaves_as", parseVersion)});
    }
    for (const DataTable& row : file.tables("behaviours")) {
        catalog.ranges.push_back(readBehaviourRange(row));
    }
    return catalog;
}

/// An addition makes a new catalog and keeps the old one, which another thread may be reading.
struct CatalogHistory {
    std::mutex mutex;
    std::deque<KernelCatalog> catalogs{
        extendedCatalog({}, findResource("kernels.toml").value(), "kernels.toml")};
};

CatalogHistory& catalogHistory() {
    static CatalogHistory history;
    return history;
}

} // namespace

bool BehaviourRange::covers(const KernelRelease& release) const {
    const KernelVersion version = release.version;
    const bool isBackported = std::ranges::any_of(backports, [version](const Backport& backport) {
        return version.isInSeriesOf(backport.since) && version >= backport.since;
    });
    return (version >= since || isBackported) && (!until || version < *until) &&
           (release.isDevelopment || !developmentOnly);
}

const KernelCatalog& kernelCatalog() {
    CatalogHistory& history = catalogHistory();
    const std::scoped_lock lock(history.mutex);
    return history.catalogs.back();
}

void addKernels(std::string_view text, const std::string& fileName) {
    CatalogHistory& history = catalogHistory();
    const std::scoped_lock lock(history.mutex);
    history.catalogs.push_back(extendedCatalog(history.catalogs.back(), text, fileName));
}

std::string firstReleaseWith(bool KernelBehaviour::* flag) {
    for (const BehaviourRange& range : kernelCatalog().ranges) {
        KernelBehaviour behaviour;
        range.apply(behaviour);
        if (behaviour.*flag) {
            return range.since.series();
        }
    }
    return {};
}

} // namespace bouncescope
