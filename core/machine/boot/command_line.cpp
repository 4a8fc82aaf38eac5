#include "core/machine/boot/command_line.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

namespace bouncescope {
namespace {

struct Parameter {
    std::string name;
    std::string value;
};

Parameter parameterOf(std::string_view word) {
    const auto unquote = [](std::string_view& text, std::string_view& tail) {
        if (text.starts_with('"')) {
            text.remove_prefix(1);
            tail.remove_suffix(tail.ends_with('"') ? 1 : 0);
        }
    };
    const std::size_t equals = word.find('=');
    std::string_view name = word.substr(0, equals);
    std::string_view value = equals == std::string_view::npos ? "" : word.substr(equals + 1);
    unquote(name, value);
    unquote(value, value);
    Parameter parameter{std::string(name), std::string(value)};
    std::ranges::replace(parameter.name, '-', '_');
    return parameter;
}

/// Takes a number from the front of `text`: decimal, octal after "0", or hexadecimal after "0x".
std::optional<std::uint64_t> takeNumber(std::string& text) {
    if (text.empty() || text.front() < '0' || text.front() > '9') {
        return std::nullopt;
    }
    char* end = nullptr;
    const std::uint64_t number = std::strtoull(text.c_str(), &end, 0);
    text.erase(0, static_cast<std::size_t>(end - text.c_str()));
    return number;
}

bool takePrefix(std::string& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.erase(0, found ? prefix.size() : 0);
    return found;
}

SwiotlbOption parseSwiotlb(const std::string& value, SwiotlbSyntax syntax) {
    SwiotlbOption option{.value = value};
    std::string rest = value;
    const auto takeField = [&rest] {
        const auto number = takeNumber(rest);
        takePrefix(rest, ",");
        return number;
    };
    option.slotCount = takeField();
    if (syntax.hasAreas) {
        option.areas = takeField();
    }
    if (syntax.matchesModeAsPrefix || rest == "force" || rest == "noforce") {
        if (takePrefix(rest, "force")) {
            option.mode = ForceMode::Force;
        } else if (takePrefix(rest, "noforce")) {
            option.mode = ForceMode::NoForce;
        }
    }
    if (syntax.matchesModeAsPrefix) {
        option.tracksHighWater = takePrefix(rest, ",track_hiwater") || takePrefix(rest, "track_hiwater");
    }
    option.ignored = rest;
    return option;
}

std::optional<Address> parseMemoryLimit(std::string value) {
    const std::uint64_t number = takeNumber(value).value_or(0);
    const std::size_t unit =
        value.empty() ? std::string::npos : std::string("kmgt").find(lowered(value).front());
    const Address limit{number << (unit == std::string::npos ? 0 : 10 * (unit + 1))};
    return limit.value > 0 ? std::optional{limit} : std::nullopt;
}

std::optional<std::uint64_t> lastGiven(const std::vector<SwiotlbOption>& options,
                                       std::optional<std::uint64_t> SwiotlbOption::* field) {
    std::optional<std::uint64_t> last;
    for (const SwiotlbOption& option : options) {
        last = option.*field ? option.*field : last;
    }
    return last;
}

} // namespace

SwiotlbSyntax syntaxOf(const KernelBehaviour& kernel) {
    return {kernel.hasAreas, kernel.lastModeWins, kernel.matchesModeAsPrefix};
}

bool CommandLine::has(ForceMode wanted) const {
    return std::ranges::find(swiotlb, wanted, &SwiotlbOption::mode) != swiotlb.end();
}

ForceMode CommandLine::mode() const {
    ForceMode winner = ForceMode::Default;
    for (const SwiotlbOption& option : swiotlb) {
        if (option.mode != ForceMode::Default && (lastModeWins || winner != ForceMode::NoForce)) {
            winner = option.mode;
        }
    }
    return winner;
}

std::optional<std::uint64_t> CommandLine::slotCount() const {
    return lastGiven(swiotlb, &SwiotlbOption::slotCount);
}

std::optional<std::uint64_t> CommandLine::areas() const {
    return lastGiven(swiotlb, &SwiotlbOption::areas);
}

std::vector<std::string_view> commandLineWords(std::string_view text) {
    std::vector<std::string_view> words;
    while (!(text = trimmed(text)).empty()) {
        std::size_t end = 0;
        for (bool quoted = false; end < text.size() && (quoted || !trimmed(text.substr(end, 1)).empty());
             ++end) {
            quoted = quoted != (text[end] == '"');
        }
        words.push_back(text.substr(0, end));
        text.remove_prefix(end);
    }
    return words;
}

std::vector<std::string_view> kernelWords(std::string_view text) {
    auto words = commandLineWords(text);
    words.erase(std::ranges::find(words, "--"), words.end());
    return words;
}

CommandLine parseCommandLine(std::string_view text, SwiotlbSyntax syntax) {
    CommandLine line{.lastModeWins = syntax.lastModeWins};
    for (const std::string_view word : kernelWords(text)) {
        auto [name, value] = parameterOf(word);
        if (name == "swiotlb") {
            line.swiotlb.push_back(parseSwiotlb(value, syntax));
        } else if (name == "iommu") {
            for (const std::string_view part : split(value, ',')) {
                line.iommuOff = line.iommuOff || part.starts_with("off");
                line.iommuSoft = line.iommuSoft || part.starts_with("soft");
                line.iommuPassthrough = part == "pt" || (line.iommuPassthrough && part != "nopt");
            }
        } else if (name == "iommu.passthrough") {
            line.iommuPassthrough = value == "1" || value == "y" || value == "Y" || value == "on";
        } else if (name == "intel_iommu" || name == "amd_iommu") {
            for (const std::string_view part : split(value, ',')) {
                line.iommuDriverOff = part == "off" || (line.iommuDriverOff && part != "on");
            }
        } else if (name == "nr_cpus") {
            if (const std::uint64_t limit = takeNumber(value).value_or(0); limit > 0) {
                line.cpuLimit = std::min(limit, line.cpuLimit.value_or(limit));
            }
        } else if (name == "possible_cpus") {
            line.possibleCpus = takeNumber(value);
        } else if (name == "mem") {
            if (const auto limit = parseMemoryLimit(value)) {
                line.addressLimit = std::min(*limit, line.addressLimit.value_or(*limit));
            }
        }
    }
    return line;
}

SwiotlbChoice swiotlbChoiceOf(std::string_view text, SwiotlbSyntax syntax) {
    syntax.hasAreas = true;
    const CommandLine line = parseCommandLine(text, syntax);
    return {line.slotCount(), line.areas(), line.mode(),
            std::ranges::any_of(line.swiotlb, &SwiotlbOption::tracksHighWater)};
}

std::string swiotlbOptionText(const SwiotlbChoice& choice) {
    std::vector<std::string> parts;
    if (choice.slotCount || choice.areas) {
        parts.push_back(choice.slotCount ? std::to_string(*choice.slotCount) : "");
    }
    if (choice.areas) {
        parts.push_back(std::to_string(*choice.areas));
    }
    if (choice.mode != ForceMode::Default) {
        parts.emplace_back(choice.mode == ForceMode::Force ? "force" : "noforce");
    }
    if (choice.tracksHighWater) {
        parts.emplace_back("track_hiwater");
    }
    return parts.empty() ? "" : fmt::format("swiotlb={}", fmt::join(parts, ","));
}

std::string withSwiotlb(std::string_view text, const SwiotlbChoice& choice, bool kernelHasAreas) {
    const bool apart = !kernelHasAreas && choice.areas && choice.mode != ForceMode::Default;
    const std::string option = apart ? swiotlbOptionText({choice.slotCount, choice.areas}) + ' ' +
                                           swiotlbOptionText({.mode = choice.mode})
                                     : swiotlbOptionText(choice);
    const auto words = commandLineWords(text);
    const std::size_t kernelCount = kernelWords(text).size();
    std::vector<std::string_view> kept;
    bool placed = option.empty();
    for (std::size_t i = 0; i <= words.size(); ++i) {
        const bool isOption = i < kernelCount && parameterOf(words[i]).name == "swiotlb";
        // An open quote would swallow whatever is put after it.
        if (!placed && (isOption || i == kernelCount || std::ranges::count(words[i], '"') % 2 != 0)) {
            kept.emplace_back(option);
            placed = true;
        }
        if (i < words.size() && !isOption) {
            kept.push_back(words[i]);
        }
    }
    return fmt::format("{}", fmt::join(kept, " "));
}

} // namespace bouncescope
