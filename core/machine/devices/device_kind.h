#pragma once

#include "core/machine/devices/message_kind.h"
#include "core/machine/devices/workload_spec.h"
#include "core/machine/platform/cost_model.h"

#include <span>
#include <vector>

namespace bouncescope {

/// One value of `workload.kind`.
struct WorkloadKind {
    std::string_view name;
    std::string_view label; ///< for a menu
    std::vector<const ParameterDefinition*> parameters;
    /// Set if `size` means something else here. It is then the default, and no size carries over.
    std::optional<Bytes> ownSize;
};

enum class DeviceIcon { Server, Disk, Card };

/// How pictures and their captions speak of a kind of device.
struct DeviceWords {
    std::string_view title = "Device";
    std::string_view noun = "device";
    std::string_view queue = "queue";
    std::string_view payload = "data";
    std::string_view afterFailure = "The request ends with an I/O error.";
    DeviceIcon icon = DeviceIcon::Card;
};

/// What holds for every device of one driver. Code outside this folder asks for these properties, and never
/// for the driver.
struct DeviceKind {
    std::string_view driver;
    std::vector<WorkloadKind> workloads;
    Cost requestWork = Cost::DriverWork;
    /// Of a virtio ring, whose lock covers mapping and unmapping. 0 for a device that needs neither.
    std::uint32_t ringEntries = 0;
    /// Its name and mask are in the `mount` settings, not in each workload.
    bool usesMount = false;
    std::string_view mountType; ///< the `mount.type` that chooses it among those that use the mount
    /// Of its times, whatever the platform's costs rest on: they may have been found with another driver.
    Basis bestBasis = Basis::Measured;
    /// Settings that it has no use for, each with a sentence on why.
    std::map<std::string_view, std::string_view> ignoredSettings;
    /// It takes buffers that wait for data from outside, not requests that it works on.
    bool postsBuffers = false;
    DeviceWords words;
    std::string_view sharesDeviceWith; ///< another driver, if both work one device

    /// The key of its device in a platform's file.
    [[nodiscard]] std::string_view hardware() const {
        return sharesDeviceWith.empty() ? driver : sharesDeviceWith;
    }
};

/// In the order of the list of drivers.
std::span<const DeviceKind* const> deviceKinds();

/// Both throw std::out_of_range for a kind of workload, or a type of mount, that no driver has.
const WorkloadKind& workloadKindOf(const WorkloadSpec& workload);
const DeviceKind& deviceKindOf(const WorkloadSpec& workload, const MountConfig& mount = {});

/// The kind that makes such requests; for a trace's burst, one of which nothing is known.
const DeviceKind& deviceKindOf(MessageKind request);

inline bool usesMount(const WorkloadSpec& workload) {
    return deviceKindOf(workload).usesMount;
}

/// Keeps every parameter that means the same to the new kind.
void changeKind(WorkloadSpec& workload, std::string kind);

} // namespace bouncescope
