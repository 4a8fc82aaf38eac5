#include "core/output/text/text_table.h"

#include "core/base/text.h"

#include <algorithm>

namespace bouncescope {

std::string textTable(const TextRows& rows, std::size_t leftAligned, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], characterCount(row[column]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - characterCount(row[column]), ' ');
            line += column < leftAligned ? row[column] + padding : padding + row[column];
            line += "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string narrowTable(const TextRows& rows) {
    const auto part = [&rows](std::size_t from, std::size_t to) {
        TextRows cut;
        for (const auto& row : rows) {
            auto& cells = cut.emplace_back(1, row.front());
            cells.insert(cells.end(), row.begin() + static_cast<std::ptrdiff_t>(from),
                         row.begin() + static_cast<std::ptrdiff_t>(to));
        }
        return textTable(cut);
    };
    const auto fits = [](const std::string& table) {
        return characterCount(std::ranges::max(split(table, '\n'), {}, characterCount)) <= textWidth;
    };
    std::string text;
    for (std::size_t from = 1, to = 2; from < rows.front().size(); from = to++) {
        while (to < rows.front().size() && fits(part(from, to + 1))) {
            ++to;
        }
        text += (from > 1 ? "\n" : "") + part(from, to);
    }
    return text;
}

std::string textSection(std::string_view heading, const std::vector<std::string>& items) {
    std::string text = items.empty() ? "" : '\n' + std::string(heading) + '\n';
    for (const std::string& item : items) {
        text += "  - " + wrapped(item, textWidth - 4, "    ") + '\n';
    }
    return text;
}

} // namespace bouncescope
