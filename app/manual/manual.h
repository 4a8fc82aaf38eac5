#pragma once

#include "app/manual/command_description.h"

#include <span>
#include <string_view>

namespace bouncescope {

/// Texts are plain, with `backticks` around code.
struct ManualSection {
    struct Item {
        std::string name;
        std::string text;
    };

    struct List {
        std::string heading; ///< what the names are: "option", "JSON field"
        std::vector<Item> items;
    };

    std::string title;
    bool isCommand = false;
    std::vector<std::string> code;
    std::vector<std::string> paragraphs;
    std::vector<List> lists;
};

/// Joins what the parser knows with the text of resources/help/manual.toml.
std::vector<ManualSection> manualOf(std::span<const CommandDescription> commands);

std::string manualAsManPage(std::span<const ManualSection> sections, std::string_view version);
std::string manualAsMarkdown(std::span<const ManualSection> sections);

} // namespace bouncescope
