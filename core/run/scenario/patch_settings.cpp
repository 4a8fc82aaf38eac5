#include "core/run/scenario/patch_settings.h"

#include "core/base/error.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/run/scenario/setting_builder.h"
#include "core/run/scenario/setting_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace bouncescope {
namespace {

SettingBuilder patchRow(std::string_view key, std::string label, std::string help) {
    return SettingBuilder(std::string(key), std::move(label), std::move(help)).rare();
}

Setting segmentRow() {
    // From the largest page to the largest pool that the page allocator can give.
    return patchRow(
               keys::patchSegmentSlots, "segment slots",
               "What if IO_TLB_SEGSIZE were another power of two? No mapping can be longer than a segment")
        .takes(SettingType::Count, slotsFor(64_KiB), slotsFor(4_MiB))
        .custom([](const Setting& row, const Scenario& scenario,
                   std::size_t) { return spellNumber(row, scenario.machine.patch.segment); },
                [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                    const std::uint64_t count = parseNumber(row, text).value();
                    if (!std::has_single_bit(count)) {
                        throw InputError(fmt::format("a segment must be a power of two, such as {} or {}",
                                                     std::bit_floor(count), std::bit_ceil(count)));
                    }
                    scenario.machine.patch.segment = static_cast<SlotCount>(count);
                });
}

Setting searchRow() {
    static constexpr std::array<std::optional<SearchWalk>, 4> walks{
        std::nullopt, SearchWalk::Strided, SearchWalk::Aligned, SearchWalk::LastFreedFirst};
    return patchRow(keys::patchSearch, "search", "What if the kernel looked for free slots by another rule?")
        .oneOf({"auto", "strided", "aligned", "last-freed-first"})
        .custom(
            [](const Setting& row, const Scenario& scenario, std::size_t) {
                const auto* const walk = std::ranges::find(walks, scenario.machine.patch.search);
                return row.choices.at(static_cast<std::size_t>(walk - walks.begin()));
            },
            [](const Setting& row, Scenario& scenario, std::size_t, std::string_view text) {
                scenario.machine.patch.search = walks.at(parseChoice(row, text));
            });
}

} // namespace

std::vector<Setting> patchRows() {
    return {
        segmentRow(),
        searchRow(),
        patchRow(
            keys::patchSkipCopyIn, "skip copy-in",
            "What if a from-device mapping were not copied into its slots? Old data could then come back")
            .takes(SettingType::Boolean)
            .field<&Scenario::machine, &MachineConfig::patch, &KernelPatch::skipsCopyIn>(),
        patchRow(keys::patchPoolPerDevice, "pool for each device",
                 "What if each device had a pool of its own, as large as the default one?")
            .takes(SettingType::Boolean)
            .field<&Scenario::machine, &MachineConfig::patch, &KernelPatch::poolPerDevice>(),
    };
}

std::string whyPatchHasNoEffect(const Scenario& settings, const BootOutcome& boot, std::string_view key) {
    if (!isPatchKey(key)) {
        return {};
    }
    if (boot.madePool().slotCount == 0 && !boot.hasRestrictedPool()) {
        return "There is no pool.";
    }
    const KernelProfile kernel = resolveKernel(settings.machine.kernel);
    if (key == keys::patchSearch && settings.machine.patch.search == kernel.searchWalk) {
        return "This kernel searches that way already.";
    }
    return key == keys::patchSkipCopyIn && !kernel.copiesInEveryDirection
               ? "This kernel skips that copy already."
               : "";
}

} // namespace bouncescope
