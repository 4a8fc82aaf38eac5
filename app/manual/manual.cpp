#include "app/manual/manual.h"

#include "core/base/resources.h"
#include "core/run/scenario/toml_input.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace bouncescope {
namespace {

using ManualNode = toml::node_view<const toml::node>;

std::vector<std::string> manualTexts(ManualNode node) {
    std::vector<std::string> texts;
    if (const toml::array* array = node.as_array()) {
        for (const toml::node& text : *array) {
            texts.push_back(text.value<std::string>().value());
        }
    }
    return texts;
}

void addWrittenParts(ManualSection& section, ManualNode written) {
    for (std::string& paragraph : manualTexts(written["text"])) {
        section.paragraphs.push_back(std::move(paragraph));
    }
    if (const toml::array* rows = written["items"].as_array()) {
        ManualSection::List list{.heading = written["heading"].value_or<std::string>("JSON field")};
        for (const toml::node& row : *rows) {
            const auto cells = manualTexts(ManualNode(&row));
            list.items.push_back({cells.at(0), cells.at(1)});
        }
        section.lists.push_back(std::move(list));
    }
}

ManualSection::Item manualItemOf(const OptionDescription& option) {
    std::string name = fmt::format("{}", fmt::join(option.names, ", "));
    name += (name.empty() || option.value.empty() ? "" : " ") + option.value;
    const std::string choices = fmt::format(". One of `{}`", fmt::join(option.choices, "`, `"));
    return {name, option.help + (option.choices.empty() ? "" : choices)};
}

std::string synopsisOf(const CommandDescription& command) {
    std::string synopsis = "bouncescope" + (command.name.empty() ? "" : ' ' + command.name);
    for (const OptionDescription& option : command.options) {
        if (option.names.empty()) {
            synopsis += option.required ? ' ' + option.value : " [" + option.value + ']';
            synopsis += option.repeats ? "..." : "";
        } else if (option.required) {
            synopsis += ' ' + option.names.front() + ' ' + option.value;
        }
    }
    return synopsis + " [OPTION]...";
}

/// Those that three commands or more define alike are described once.
std::vector<OptionDescription> commonOptionsOf(std::span<const CommandDescription> commands) {
    std::vector<OptionDescription> common;
    for (const CommandDescription& command : commands) {
        for (const OptionDescription& option : command.options) {
            const auto takers = std::ranges::count_if(commands, [&option](const CommandDescription& other) {
                return std::ranges::count(other.options, option) > 0;
            });
            if (!option.names.empty() && takers >= 3 && std::ranges::count(common, option) == 0) {
                common.push_back(option);
            }
        }
    }
    return common;
}

ManualSection commandSection(const CommandDescription& command, const std::vector<OptionDescription>& common,
                             ManualNode written) {
    ManualSection section{.title = command.name.empty() ? "The window" : command.name,
                          .isCommand = true,
                          .code = {synopsisOf(command)}};
    if (!command.name.empty()) {
        section.paragraphs.push_back(command.summary + (command.summary.ends_with('?') ? "" : "."));
    }
    ManualSection::List own{.heading = "argument"};
    std::vector<std::string> shared;
    for (const OptionDescription& option : command.options) {
        if (std::ranges::count(common, option) > 0) {
            shared.push_back(option.names.back());
        } else {
            own.items.push_back(manualItemOf(option));
        }
    }
    if (!own.items.empty()) {
        section.lists.push_back(std::move(own));
    }
    addWrittenParts(section, written);
    section.paragraphs.push_back(fmt::format("Common options: `{}`.", fmt::join(shared, "`, `")));
    return section;
}

} // namespace

std::vector<ManualSection> manualOf(std::span<const CommandDescription> commands) {
    constexpr std::string_view path = "help/manual.toml";
    const TomlInput input(findResource(path).value(), std::string(path));
    std::vector<ManualSection> sections;
    const auto addWritten = [&](std::string_view key) {
        for (const toml::table* table : input.tables(input.root(), key, 100)) {
            sections.push_back({.title = (*table)["title"].value<std::string>().value(),
                                .code = manualTexts((*table)["code"])});
            addWrittenParts(sections.back(), ManualNode(table));
        }
    };

    addWritten("before");
    const auto common = commonOptionsOf(commands);
    ManualSection::List commonList{.heading = "option"};
    for (const OptionDescription& option : common) {
        commonList.items.push_back(manualItemOf(option));
    }
    sections.push_back({.title = "Common options", .lists = {commonList}});
    sections.push_back({.title = "Commands"});
    for (const CommandDescription& command : commands) {
        const std::string key = command.name.empty() ? "window" : command.name;
        sections.push_back(commandSection(command, common, input.root()["command"][key]));
    }
    addWritten("after");
    return sections;
}

} // namespace bouncescope
