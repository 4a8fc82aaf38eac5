#pragma once

#include "core/machine/swiotlb/geometry.h"

#include <string>

namespace bouncescope {

/// Everything that differs between kernels. No other code asks for a version. resources/kernels.toml gives
/// each value by release, and says in words what it means.
struct KernelBehaviour {
    // The command line.
    bool hasAreas = false;
    bool lastModeWins = false;
    bool matchesModeAsPrefix = false;
    bool noforceMeansOneSlot = false;
    bool zeroSlotsMeanDefault = false;

    // Boot.
    bool hasInitFlags = false;
    bool hasForceFlag = false;
    bool losesCommandLineForce = false;
    /// Development kernels with and without that fault share a version.
    bool mayLoseCommandLineForce = false;
    bool forceLogsRange = false;
    bool resizesForEncryption = false;
    bool defaultSizeIsNoChoice = false;
    bool halvesPool = false;
    std::string noRoomMessage; ///< "SIZE" stands for the bytes that did not fit
    bool limitsAreasToPool = false;
    bool canGrowPool = false;

    // Mapping.
    SearchWalk searchWalk = SearchWalk::Strided;
    bool keepsOffset = false;
    bool padsRuns = false;
    bool reportsPaddedSize = false;
    bool searchesPoolByPool = false;
    bool copiesInEveryDirection = false;

    // Other machines than plain x86.
    bool bouncesSmallBuffers = false; ///< the kmalloc rule
    bool shrinksKmallocPool = false;
    bool hasRestrictedPools = false;
    bool xenTellsLimit = false;
    bool iommuTellsLimit = false;

    // 9p.
    Bytes defaultMsize;
    bool sizesBuffersByMessage = false;
    bool statsEntriesTwice = false;
    bool transfersPageByPage = false;
    bool checksCapabilityOnWrite = false;
    bool mmapModeCachesData = false;
    bool flushesOnClose = false;
    bool readsBareCacheOptions = false;
    bool hasReadaheadMode = false;

    // virtio-fs.
    bool virtiofsRetries = false;
    bool fuseListsByCallersBuffer = false;
    bool fuseListsInOnePiece = false;
    bool fuseWidensReadahead = false;

    bool operator==(const KernelBehaviour&) const = default;
};

} // namespace bouncescope
