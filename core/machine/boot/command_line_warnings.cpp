#include "core/machine/boot/command_line_warnings.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/base/text.h"
#include "core/machine/boot/command_line.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/swiotlb/geometry.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

std::optional<Bytes> sizeWithUnit(std::string_view part) {
    try {
        return parseBytes(part);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::string kernelReading(const SwiotlbOption& option) {
    if (!option.slotCount) {
        return fmt::format("the kernel ignores {}", inQuotes(option.ignored));
    }
    return fmt::format("the kernel reads {} of 2 KiB, which is {}, and ignores {}",
                       formatCountOf(*option.slotCount, "slot"), formatBytes(slotSize * *option.slotCount),
                       inQuotes(option.ignored));
}

std::string ruleBroken(const SwiotlbOption& option, SwiotlbSyntax syntax) {
    const std::string_view first = split(option.value, ',').front();
    if (!tryCount(first) && sizeWithUnit(first)) {
        return "The number counts slots, not bytes.";
    }
    if (!syntax.hasAreas && tryCount(split(option.ignored, ',').front())) {
        return fmt::format("Kernels before {} take no number of areas.",
                           firstReleaseWith(&KernelBehaviour::hasAreas));
    }
    if (!syntax.matchesModeAsPrefix && option.ignored.ends_with("track_hiwater")) {
        return fmt::format("Kernels before {} do not know track_hiwater.",
                           firstReleaseWith(&KernelBehaviour::matchesModeAsPrefix));
    }
    return "Numbers come first, then exactly \"force\" or \"noforce\".";
}

std::optional<std::string> warningFor(const SwiotlbOption& option, SwiotlbSyntax syntax) {
    constexpr std::uint64_t plausiblyBytes = 1U << 24U;
    const std::string written = "swiotlb=" + option.value;
    if (!option.ignored.empty()) {
        const std::string meant = swiotlbOptionText(probableIntent(option.value, syntax.hasAreas));
        return fmt::format("{}: {}. {}{}", written, kernelReading(option), ruleBroken(option, syntax),
                           meant.empty() || meant == written ? "" : " You probably meant " + meant + ".");
    }
    if (option.value.empty()) {
        return "swiotlb has no value, so the kernel ignores it. Write swiotlb=SLOTS or swiotlb=force, with "
               "no spaces.";
    }
    if (option.slotCount >= plausiblyBytes) {
        return fmt::format(
            "{}: the number counts slots of 2 KiB, not bytes. For {} you probably meant {}.", written,
            formatBytes(Bytes{*option.slotCount}),
            swiotlbOptionText({slotsFor(Bytes{*option.slotCount}), option.areas, option.mode}));
    }
    if (option.slotCount == 0) {
        return written + ": zero slots does not turn the pool off. You probably meant swiotlb=noforce.";
    }
    if (const auto decimal = tryCount(split(option.value, ',').front());
        decimal && decimal != option.slotCount) {
        return fmt::format(
            "{}: after a leading 0 the kernel reads octal, so this is {}. You probably meant {}.", written,
            formatCountOf(option.slotCount.value_or(0), "slot"),
            swiotlbOptionText({decimal, option.areas, option.mode}));
    }
    return std::nullopt;
}

bool isMisspeltSwiotlb(std::string_view name) {
    std::string letters = lowered(name);
    std::ranges::sort(letters);
    return name != "swiotlb" && (letters == "bilostw" || name == "swiotl" || name == "switlb");
}

} // namespace

SwiotlbChoice probableIntent(std::string value, bool kernelHasAreas) {
    std::ranges::replace_if(value, [](char letter) { return letter == ';' || letter == ':'; }, ',');
    SwiotlbChoice choice;
    const std::array<std::string, 2> modes{"force", "noforce"};
    for (const std::string_view part : split(value, ',')) {
        if (const auto number = tryCount(part)) {
            (choice.slotCount ? choice.areas : choice.slotCount) = number;
        } else if (const auto size = sizeWithUnit(part)) {
            choice.slotCount = slotsFor(*size);
        } else if (lowered(part) == "off" || lowered(part).starts_with("no")) {
            choice.mode = ForceMode::NoForce;
        } else if (lowered(part) == "on" || (!part.empty() && !suggestion(part, modes).empty())) {
            choice.mode = ForceMode::Force;
        }
    }
    if (!kernelHasAreas) {
        choice.areas.reset();
    }
    return choice;
}

std::vector<std::string> commandLineWarnings(std::string_view text, SwiotlbSyntax syntax) {
    const CommandLine line = parseCommandLine(text, syntax);
    std::vector<std::string> warnings;
    for (const SwiotlbOption& option : line.swiotlb) {
        if (auto warning = warningFor(option, syntax)) {
            warnings.push_back(std::move(*warning));
        }
    }
    if (line.has(ForceMode::Force) && line.has(ForceMode::NoForce)) {
        warnings.push_back(fmt::format("Both force and noforce are given. {}; remove one.",
                                       syntax.lastModeWins ? "On this kernel the last one wins"
                                                           : "noforce wins in either order"));
    }
    const auto words = commandLineWords(text);
    const std::size_t kernelCount = kernelWords(text).size();
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view name = words[i].substr(0, words[i].find('='));
        if (isMisspeltSwiotlb(name)) {
            warnings.push_back(
                fmt::format("{}: the kernel knows no such option. You probably meant swiotlb{}.", words[i],
                            words[i].substr(name.size())));
        } else if (name == "swiotlb" && i >= kernelCount) {
            warnings.push_back(fmt::format(
                "{}: after \"--\" it goes to init, not to the kernel. Move it before.", words[i]));
        }
    }
    return warnings;
}

} // namespace bouncescope
