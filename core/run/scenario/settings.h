#pragma once

#include "core/base/setting_type.h"
#include "core/machine/platform/cost_model.h"
#include "core/run/scenario/scenario.h"

#include <functional>
#include <span>

namespace bouncescope {

/// When a timed change of a setting takes hold.
enum class Applies {
    AtStart,     ///< it cannot change during a run
    NextRequest, ///< requests in flight finish as they began
    Restart,     ///< requests drain, then the pool is rebuilt and the share mounted again
};

/// One row of the table behind TOML, `--set`, timed changes, sweeps, tooltips and the reference.
struct Setting {
    std::string key;
    std::string label; ///< short, for markers and forms
    std::string help;  ///< one line
    SettingType type = SettingType::Text;
    Applies applies = Applies::Restart;
    /// For a number, in bytes or nanoseconds where it has a unit; for a text, its length.
    std::uint64_t minimum = 0;
    std::uint64_t maximum = 0;
    std::vector<std::string> choices;
    bool allowsAuto = false;        ///< "auto" leaves it to the kernel or the platform
    bool isRare = false;            ///< files and captions leave it out while it has its default
    bool rewritesAnother = false;   ///< a view of `machine.cmdline` or `mount.options`; never stored
    std::vector<std::string> kinds; ///< for a workload's setting, the kinds that read it

    /// `workload` is an index, which only a workload's setting reads.
    std::function<std::string(const Scenario&, std::size_t workload)> read;
    std::function<void(Scenario&, std::size_t workload, std::string_view value)> write;

    [[nodiscard]] bool isPerWorkload() const { return !kinds.empty(); }
    [[nodiscard]] bool isReadBy(std::string_view kind) const;
};

std::span<const Setting> allSettings();
std::string keyOf(Cost cost);

// Keys may pick a workload, from 1: "workload.2.entries". Without a number they mean every workload
// that reads the setting. All of these throw InputError, which suggests the nearest key.

const Setting& findSetting(std::string_view key);
/// The value in its canonical spelling.
std::string readSetting(const Scenario& scenario, std::string_view key);
/// Edits time zero, as `--set` does. Refuses a setting that no workload reads.
void applySetting(Scenario& scenario, const Assignment& assignment);
/// As applySetting, for a timed change, which may outlive the kind of workload that it was made for.
void applyTimedSetting(Scenario& scenario, const Assignment& assignment);
/// Resets what each workload's kind does not read. A saved file leaves that out, so at time zero it must
/// not linger for a later change of kind to find.
void forgetUnreadSettings(Scenario& scenario);
/// A sentence if the drivers that would read a setting all ignore it; else empty.
std::string_view whyDriversIgnore(const Scenario& scenario, std::string_view key);
/// Reads "KEY=VALUE".
Assignment parseAssignment(std::string_view text);
/// Every stored setting that bears on the scenario, in the table's order; workloads are numbered if
/// there are several.
std::vector<Assignment> listSettings(const Scenario& scenario);

} // namespace bouncescope
