#pragma once

#include "core/machine/boot/command_line.h"
#include "core/machine/boot/hardware.h"
#include "core/machine/kernel/kernel_patch.h"
#include "core/machine/swiotlb/geometry.h"

#include <optional>
#include <string>
#include <vector>

namespace bouncescope {

struct MachineConfig {
    std::string kernel = "6.12";
    std::string platform = "qemu";
    std::uint32_t cpus = 1;
    Bytes memory = 2_GiB;
    std::string cmdline;
    bool dynamic = false; ///< CONFIG_SWIOTLB_DYNAMIC
    KernelPatch patch;
    HardwareChoices hardware;

    bool operator==(const MachineConfig&) const = default;
};

/// Overrides of what the platform passes to swiotlb_init(). Empty leaves it to the platform.
struct InitOverrides {
    std::optional<bool> addressingLimit;
    std::optional<bool> force;
    std::optional<bool> any;
    std::optional<bool> verbose;
    std::optional<bool> late;

    bool operator==(const InitOverrides&) const = default;
};

/// One argument of swiotlb_init(), as it ended up.
struct InitFlag {
    bool value = false;
    bool setByUser = false;
    std::string source;   ///< a few words: "iommu=soft", "encrypted guest", "set by you"
    std::string noEffect; ///< why flipping it would change nothing now; empty if it would

    bool operator==(const InitFlag&) const = default;
};

struct InitFlags {
    InitFlag addressingLimit;
    InitFlag force;
    InitFlag any;
    InitFlag verbose;
    InitFlag late;

    bool operator==(const InitFlags&) const = default;
};

struct BootOutcome {
    Geometry pool;
    /// What an old kernel makes under noforce, and never uses. There is then no `pool`.
    Geometry forbiddenPool;
    /// The device tree's, beside `pool`.
    Geometry restrictedPool;
    /// Only a patched kernel: the first device keeps `pool`, and each other gets one like it.
    bool poolPerDevice = false;
    Hardware hardware;
    bool forceBounce = false;
    /// Encrypted memory counts as beyond every device's reach, so it bounces without being forced.
    bool bouncesPrivateMemory = false;
    /// Else mapping copies only what goes to the device.
    bool copiesInEveryDirection = true;
    bool canGrow = false;
    SearchRule searchRule;
    std::uint32_t cpus = 1; ///< after nr_cpus=
    Address topOfMemory;
    Bytes pageSize = 4_KiB;
    /// The free memory in which CONFIG_SWIOTLB_DYNAMIC places lasting pools.
    AddressRange growthRoom;
    InitFlags flags;
    /// How the kernel differs from its release; see patchClauses(). A note warns of it.
    std::vector<std::string> patches;

    /// One sentence on why bouncing is forced or not.
    std::string forceReason;
    std::vector<std::string> reasons;
    std::vector<std::string> warnings; ///< mistakes in the command line
    std::vector<std::string> notes;    ///< what is assumed of the kernel and the machine
    std::vector<std::string> log;      ///< the kernel's lines, without timestamps

    [[nodiscard]] bool hasPool() const { return pool.slotCount > 0; }
    [[nodiscard]] bool hasRestrictedPool() const { return restrictedPool.slotCount > 0; }
    /// The pools that only some devices use are numbered from 1: the restricted one, then those of single
    /// devices. No slots if memory has no room for it.
    [[nodiscard]] Geometry poolApart(std::size_t number) const;
    /// As the kernel logs and counts it.
    [[nodiscard]] const Geometry& madePool() const { return hasPool() ? pool : forbiddenPool; }
    bool operator==(const BootOutcome&) const = default;
};

/// The command line's swiotlb= options, as the machine's kernel reads them.
SwiotlbChoice swiotlbChoiceOf(const MachineConfig& machine);

/// What the kernel decides at boot. Throws InputError for an unknown kernel or platform.
BootOutcome boot(const MachineConfig& machine, const InitOverrides& overrides = {});

} // namespace bouncescope
