#include "core/base/data_table.h"

#include "core/base/parse.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

namespace bouncescope {

/// Copies toml++'s tree, so that its header stays out of ours.
struct DataTableReader {
    std::string fileName;

    [[nodiscard]] DataTable read(const toml::table& source) const {
        DataTable table;
        table.fileName_ = fileName;
        table.line_ = source.source().begin.line;
        for (const auto& [key, node] : source) {
            DataTable::Entry entry{std::string(key.str()), node.source().begin.line};
            if (const toml::array* list = node.as_array()) {
                for (const toml::node& element : *list) {
                    add(entry, element);
                }
            } else {
                add(entry, node);
            }
            table.entries_.push_back(std::move(entry));
        }
        return table;
    }

    void add(DataTable::Entry& entry, const toml::node& node) const {
        if (const toml::table* inner = node.as_table()) {
            entry.tables.push_back(read(*inner));
        } else if (const auto* text = node.as_string()) {
            entry.texts.push_back(text->get());
        } else if (const auto* number = node.as_integer()) {
            entry.texts.push_back(std::to_string(number->get()));
        } else if (const auto* flag = node.as_boolean()) {
            entry.texts.emplace_back(flag->get() ? "true" : "false");
        } else {
            // As a float, release 6.10 would be 6.1.
            throw InputError(fileName, entry.line, fmt::format("{} must be in quotes", entry.key));
        }
    }
};

DataTable DataTable::parse(std::string_view text, const std::string& fileName) {
    try {
        return DataTableReader{fileName}.read(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw InputError(fileName, error.source().begin.line,
                         fmt::format("not valid TOML: {}", error.description()));
    }
}

const DataTable::Entry* DataTable::find(std::string_view key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    return found == entries_.end() ? nullptr : &*found;
}

void DataTable::fail(std::string_view key, const std::string& cause) const {
    throw InputError(fileName_, has(key) ? find(key)->line : line_, cause);
}

void DataTable::allowOnly(const std::vector<std::string>& allowed) const {
    for (const Entry& entry : entries_) {
        if (std::ranges::find(allowed, entry.key) == allowed.end()) {
            fail(entry.key, "unknown key " + inQuotes(entry.key) + suggestion(entry.key, allowed));
        }
    }
}

std::vector<std::string> DataTable::keys() const {
    std::vector<std::string> names(entries_.size());
    std::ranges::transform(entries_, names.begin(), &Entry::key);
    return names;
}

std::string DataTable::text(std::string_view key) const {
    const std::vector<std::string> values = texts(key);
    if (values.size() != 1) {
        fail(key, fmt::format("{} {}", key, has(key) ? "must be one value" : "is missing"));
    }
    return values.front();
}

std::string DataTable::textOr(std::string_view key, const std::string& fallback) const {
    return has(key) ? text(key) : fallback;
}

bool DataTable::flag(std::string_view key) const {
    return has(key) && parsed(key, parseBoolean);
}

std::vector<std::string> DataTable::texts(std::string_view key) const {
    const Entry* entry = find(key);
    if (entry != nullptr && !entry->tables.empty()) {
        fail(key, fmt::format("{} must not be a table", key));
    }
    return entry != nullptr ? entry->texts : std::vector<std::string>{};
}

std::vector<DataTable> DataTable::tables(std::string_view key) const {
    const Entry* entry = find(key);
    if (entry != nullptr && !entry->texts.empty()) {
        fail(key, fmt::format("{} must be a table", key));
    }
    return entry != nullptr ? entry->tables : std::vector<DataTable>{};
}

DataTable DataTable::table(std::string_view key) const {
    std::vector<DataTable> found = tables(key);
    if (found.size() > 1) {
        fail(key, fmt::format("{} must be one table", key));
    }
    if (found.empty()) {
        found.emplace_back().fileName_ = fileName_;
    }
    return found.front();
}

} // namespace bouncescope
