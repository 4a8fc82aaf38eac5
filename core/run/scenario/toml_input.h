#pragma once

#include "core/run/scenario/scenario.h"

#include <toml++/toml.h>

namespace bouncescope {

/// A parsed TOML file that gives its values as they were written, in order, with their lines.
/// Every error is an InputError that names the file and the line.
class TomlInput {
public:
    /// `text` must outlive this object.
    TomlInput(std::string_view text, std::string fileName);

    struct Entry {
        std::string key; ///< dotted, through nested tables
        const toml::node* node = nullptr;
    };

    [[nodiscard]] const toml::table& root() const { return root_; }
    /// The values under a table that are not tables themselves, in the file's order.
    [[nodiscard]] std::vector<Entry> entries(const toml::table& table, const std::string& prefix = "") const;
    /// The tables of `[[key]]`, or the one of `[key]`.
    [[nodiscard]] std::vector<const toml::table*> tables(const toml::table& parent, std::string_view key,
                                                         std::size_t most) const;
    /// A single value as `--set` would take it.
    [[nodiscard]] Assignment assignmentOf(const Entry& entry) const;
    /// Refuses a `format` that is newer than `supported`.
    void checkFormat(std::int64_t supported) const;

    [[noreturn]] void fail(const toml::node& node, const std::string& cause) const;

private:
    [[nodiscard]] std::string numberAsWritten(const toml::node& node) const;

    std::string fileName_;
    std::vector<std::string_view> lines_;
    toml::table root_;
};

} // namespace bouncescope
