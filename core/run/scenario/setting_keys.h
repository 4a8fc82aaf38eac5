#pragma once

/// The settings' keys. The table is made from these, so a misspelt key does not compile.
/// A cost, and a parameter of one kind of workload, take their keys from their own definitions.
namespace bouncescope::keys {

inline constexpr const char* title = "title";
inline constexpr const char* description = "description";
inline constexpr const char* seed = "seed";

inline constexpr const char* machineKernel = "machine.kernel";
inline constexpr const char* machinePlatform = "machine.platform";
inline constexpr const char* machineCpus = "machine.cpus";
inline constexpr const char* machineMemory = "machine.memory";
inline constexpr const char* machineCmdline = "machine.cmdline";
inline constexpr const char* machinePool = "machine.pool";
inline constexpr const char* machineAreas = "machine.areas";
inline constexpr const char* machineSwiotlb = "machine.swiotlb";
inline constexpr const char* machineDynamic = "machine.dynamic";
inline constexpr const char* machinePageSize = "machine.page_size";
inline constexpr const char* machineCoherent = "machine.coherent";
inline constexpr const char* machineBusLimit = "machine.bus_limit";
inline constexpr const char* machineIommu = "machine.iommu";
inline constexpr const char* machineRestrictedPool = "machine.restricted_pool";
inline constexpr const char* machineScatteredPercent = "machine.scattered_percent";

inline constexpr const char* initAddressingLimit = "init.addressing_limit";
inline constexpr const char* initForce = "init.force";
inline constexpr const char* initAny = "init.any";
inline constexpr const char* initVerbose = "init.verbose";
inline constexpr const char* initLate = "init.late";

inline constexpr const char* runLoop = "run.loop";
inline constexpr const char* runUntil = "run.until";

inline constexpr const char* patchPrefix = "patch.";
inline constexpr const char* patchSegmentSlots = "patch.segment_slots";
inline constexpr const char* patchSearch = "patch.search";
inline constexpr const char* patchSkipCopyIn = "patch.skip_copy_in";
inline constexpr const char* patchPoolPerDevice = "patch.pool_per_device";

inline constexpr const char* mountType = "mount.type";
inline constexpr const char* mountOptions = "mount.options";
inline constexpr const char* mountMsize = "mount.msize";
inline constexpr const char* mountCache = "mount.cache";
inline constexpr const char* mountDevice = "mount.device";
inline constexpr const char* mountDmaBits = "mount.dma_bits";
inline constexpr const char* mountAccessPlatform = "mount.access_platform";
inline constexpr const char* mountLeakPercent = "mount.leak_percent";
inline constexpr const char* mountUntrusted = "mount.untrusted";
inline constexpr const char* mountRestricted = "mount.restricted";
inline constexpr const char* hostApertureCache = "host.aperture_cache";

inline constexpr const char* workloadKind = "workload.kind";
inline constexpr const char* workloadUntrusted = "workload.untrusted";
inline constexpr const char* workloadRestricted = "workload.restricted";

inline constexpr const char* machinePrefix = "machine.";
inline constexpr const char* initPrefix = "init.";
inline constexpr const char* runPrefix = "run.";
inline constexpr const char* mountPrefix = "mount.";
inline constexpr const char* workloadPrefix = "workload.";
inline constexpr const char* costsPrefix = "costs.";

} // namespace bouncescope::keys
