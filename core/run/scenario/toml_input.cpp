#include "core/run/scenario/toml_input.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {

TomlInput::TomlInput(std::string_view text, std::string fileName)
    : fileName_(std::move(fileName)), lines_(split(text, '\n')) {
    // toml++ bounds the nesting of values, but recurses without limit on dotted keys.
    constexpr std::ptrdiff_t mostDotsInAKey = 256;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        if (std::ranges::count(lines_[i].substr(0, lines_[i].rfind('=')), '.') > mostDotsInAKey &&
            !trimmed(lines_[i]).starts_with('#')) {
            throw InputError(fileName_, i + 1,
                             fmt::format("a key may have at most {} parts", mostDotsInAKey));
        }
    }
    try {
        root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        const std::string_view written = line >= 1 && line <= lines_.size() ? trimmed(lines_[line - 1]) : "";
        const std::string_view value = trimmed(written.substr(written.find('=') + 1));
        const bool unquoted =
            value != written && !value.empty() && value.find_first_of("\"'[{") == std::string_view::npos;
        const bool aboutValue = error.description().find("redefine") == std::string_view::npos;
        throw InputError(fileName_, line,
                         fmt::format("not valid TOML: {}{}", error.description(),
                                     unquoted && aboutValue
                                         ? "; a text, size or time needs quotes, as in " + inQuotes(value)
                                         : ""));
    }
    if (root_.empty()) {
        throw InputError(fileName_, 1, "the file holds no settings");
    }
}

void TomlInput::fail(const toml::node& node, const std::string& cause) const {
    throw InputError(fileName_, node.source().begin.line, cause);
}

std::vector<TomlInput::Entry> TomlInput::entries(const toml::table& table, const std::string& prefix) const {
    std::vector<Entry> found;
    for (const auto& [key, node] : table) {
        const std::string name = prefix + std::string(key.str());
        if (const toml::table* inner = node.as_table()) {
            std::ranges::move(entries(*inner, name + '.'), std::back_inserter(found));
        } else {
            found.push_back({name, &node});
        }
    }
    std::ranges::sort(found, [](const Entry& a, const Entry& b) {
        return a.node->source().begin < b.node->source().begin;
    });
    return found;
}

std::vector<const toml::table*> TomlInput::tables(const toml::table& parent, std::string_view key,
                                                  std::size_t most) const {
    const toml::node* node = parent.get(key);
    if (node == nullptr) {
        return {};
    }
    if (node->is_table()) {
        return {node->as_table()};
    }
    if (!node->is_array_of_tables()) {
        fail(*node, fmt::format("{0} must be written as [[{0}]] tables", key));
    }
    std::vector<const toml::table*> found;
    for (const toml::node& element : *node->as_array()) {
        if (found.size() == most) {
            fail(element, fmt::format("there may be at most {} [[{}]] tables", most, key));
        }
        found.push_back(element.as_table());
    }
    return found;
}

/// As a float, kernel 6.10 would be 6.1.
std::string TomlInput::numberAsWritten(const toml::node& node) const {
    std::string_view line = lines_.at(node.source().begin.line - 1);
    // Columns count characters, not bytes.
    for (std::size_t column = 1; column < node.source().begin.column && !line.empty();
         line.remove_prefix(1)) {
        column += characterCount(line.substr(0, 1));
    }
    return std::string(trimmed(line.substr(0, line.find_first_of(",}#"))));
}

Assignment TomlInput::assignmentOf(const Entry& entry) const {
    const toml::node& node = *entry.node;
    if (const auto* text = node.as_string()) {
        return {entry.key, text->get()};
    }
    if (const auto* number = node.as_integer()) {
        return {entry.key, std::to_string(number->get())};
    }
    if (const auto* flag = node.as_boolean()) {
        return {entry.key, flag->get() ? "true" : "false"};
    }
    if (node.is_floating_point()) {
        return {entry.key, numberAsWritten(node)};
    }
    fail(node, fmt::format("{} must be one text, number, true or false", inQuotes(entry.key)));
}

void TomlInput::checkFormat(std::int64_t supported) const {
    const toml::node* node = root_.get("format");
    if (node == nullptr) {
        return;
    }
    const std::int64_t format = node->is_integer() ? node->as_integer()->get() : 0;
    if (format < 1) {
        fail(*node, fmt::format("format must be a whole number, such as {}", supported));
    }
    if (format > supported) {
        fail(*node, fmt::format("format {} is newer than this bouncescope, which reads up to format {}",
                                format, supported));
    }
}

} // namespace bouncescope
