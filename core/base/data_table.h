#pragma once

#include "core/base/error.h"

#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

/// One table of a TOML file that describes a part of the machine, such as a kernel or a platform.
/// Every error is an InputError that names the file and the line.
class DataTable {
public:
    static DataTable parse(std::string_view text, const std::string& fileName);

    /// Refuses any other key, and suggests the nearest.
    void allowOnly(const std::vector<std::string>& allowed) const;
    [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
    [[nodiscard]] std::vector<std::string> keys() const;

    /// One value, which must be there. A number or a boolean comes as its text.
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] std::string textOr(std::string_view key, const std::string& fallback = {}) const;
    /// False if it is missing.
    [[nodiscard]] bool flag(std::string_view key) const;
    /// Adds the place to any InputError of `parser`.
    template <typename Parser>
    [[nodiscard]] auto parsed(std::string_view key, const Parser& parser) const {
        const std::string value = text(key);
        try {
            return parser(value);
        } catch (const InputError& error) {
            fail(key, std::string(key) + ": " + error.what());
        }
    }

    // Each of these is empty if the key is missing.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    [[nodiscard]] DataTable table(std::string_view key) const;
    [[nodiscard]] std::vector<DataTable> tables(std::string_view key) const;

    /// At the key's line, or at the table's if the key is missing.
    [[noreturn]] void fail(std::string_view key, const std::string& cause) const;

private:
    friend struct DataTableReader;

    struct Entry {
        std::string key;
        std::size_t line = 0;
        std::vector<std::string> texts;
        std::vector<DataTable> tables;
    };

    [[nodiscard]] const Entry* find(std::string_view key) const;

    std::string fileName_;
    std::size_t line_ = 0;
    std::vector<Entry> entries_;
};

} // namespace bouncescope
