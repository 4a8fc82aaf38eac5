#include "core/output/text/settings_reference.h"

#include "core/machine/platform/cost_model.h"
#include "core/machine/platform/platform.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/setting_value.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bouncescope {
namespace {

std::string_view appliesText(Applies applies) {
    constexpr std::array texts{"never", "next request", "restart"};
    return texts.at(static_cast<std::size_t>(applies));
}

std::string settingRow(const Setting& setting) {
    const bool forSomeKinds =
        setting.isPerWorkload() && setting.kinds != findSetting(keys::workloadKind).kinds;
    return fmt::format("| `{}` | {} | {} | {} | {}{} |\n", setting.key, describeValues(setting),
                       setting.read(Scenario{}, 0), appliesText(setting.applies), setting.help,
                       forSomeKinds ? fmt::format(" ({})", fmt::join(setting.kinds, ", ")) : "");
}

std::string costRows() {
    std::string text = "| constant |";
    std::string rule = "|---|";
    for (const Platform& platform : platforms()) {
        text += fmt::format(" {} |", platform.name);
        rule += "---|";
    }
    text += '\n' + rule + '\n';
    for (const CostDefinition& definition : costDefinitions()) {
        const Setting& setting = findSetting(fmt::format("costs.{}", definition.name));
        text += fmt::format("| `{}` |", definition.name);
        for (const Platform& platform : platforms()) {
            const CostModel costs(platform.name, {});
            text += fmt::format(" {}, {} |", spellNumber(setting, costs.value(definition.cost)),
                                nameOf(costs.basisOf(definition.cost)));
        }
        text += '\n';
    }
    return text;
}

} // namespace

std::string settingsReference() {
    std::string text = "# Settings\n\n`bouncescope list --settings` prints this page. A key works in a "
                       "scenario file, with `--set`, in a\n"
                       "timed change and in a sweep. `auto` leaves a value to the kernel or the platform.\n\n"
                       "| key | values | default | a change applies at | meaning |\n|---|---|---|---|---|\n";
    for (const Setting& setting : allSettings()) {
        text += settingRow(setting);
    }
    return text + "\n## Each platform's costs\n\n" + costRows();
}

} // namespace bouncescope
