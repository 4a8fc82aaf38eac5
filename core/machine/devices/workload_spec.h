#pragma once

#include "core/base/setting_type.h"
#include "core/base/units.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace bouncescope {

/// A number that some kinds of workload read. Its driver declares it, and it becomes `workload.NAME`.
struct ParameterDefinition {
    std::string_view name;
    std::string_view help;
    SettingType type = SettingType::Count;
    // In bytes or nanoseconds where it has a unit.
    std::uint64_t byDefault = 0;
    std::uint64_t minimum = 0;
    std::uint64_t maximum = 1;
    bool isDetail = true;    ///< it is listed after the number of tasks
    bool allowsAuto = false; ///< "auto" is then stored as 0
};

template <typename Value>
struct WorkloadParameter : ParameterDefinition {};

/// What some tasks do. Each task does the whole of it.
struct WorkloadSpec {
    std::string kind = "ls";
    std::uint32_t tasks = 1;
    std::string device; ///< its name; empty for the platform's own
    std::optional<std::uint32_t> dmaBits;
    std::optional<bool> untrusted;
    std::optional<bool> restricted;
    std::uint32_t leakPercent = 0;                        ///< of its unmaps that the driver forgets
    std::map<std::string_view, std::uint64_t> parameters; ///< those that are not at their default

    [[nodiscard]] std::uint64_t number(const ParameterDefinition& parameter) const {
        const auto found = parameters.find(parameter.name);
        return found != parameters.end() ? found->second : parameter.byDefault;
    }

    void setNumber(const ParameterDefinition& parameter, std::uint64_t value) {
        parameters.erase(parameter.name);
        if (value != parameter.byDefault) {
            parameters.emplace(parameter.name, value);
        }
    }

    template <typename Value>
    [[nodiscard]] Value operator[](const WorkloadParameter<Value>& parameter) const {
        return static_cast<Value>(number(parameter));
    }

    template <typename Value>
    WorkloadSpec& set(const WorkloadParameter<Value>& parameter, std::type_identity_t<Value> value) {
        if constexpr (std::is_integral_v<Value>) {
            setNumber(parameter, value);
        } else {
            setNumber(parameter, static_cast<std::uint64_t>(value.count()));
        }
        return *this;
    }

    bool operator==(const WorkloadSpec&) const = default;
};

/// The one shared folder, and the device that carries it.
struct MountConfig {
    std::string type = "9p"; ///< see DeviceKind::mountType
    std::string options = "trans=virtio";
    std::string device; ///< its name; empty for the platform's own
    std::optional<std::uint32_t> dmaBits;
    std::optional<bool> accessPlatform;
    std::optional<bool> untrusted;
    std::optional<bool> restricted;
    std::uint32_t leakPercent = 0;

    bool operator==(const MountConfig&) const = default;
};

/// The parameters that files and disks share.
namespace transfer {

inline constexpr WorkloadParameter<Bytes> size{{"size", "Bytes that each task moves, or of each small file",
                                                SettingType::Size, (16_MiB).count(), 1, (1024_GiB).count(),
                                                false}};
inline constexpr WorkloadParameter<Bytes> block{{"block", "Bytes in one read() or write()", SettingType::Size,
                                                 (64_KiB).count(), 1, (1_GiB).count(), false}};
inline constexpr WorkloadParameter<Bytes> offset{{"offset", "Where the program's buffer starts in its page",
                                                  SettingType::Size, 0, 0, (4_KiB).count() - 1}};

} // namespace transfer

} // namespace bouncescope
