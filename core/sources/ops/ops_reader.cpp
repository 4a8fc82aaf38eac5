#include "core/sources/ops/ops_reader.h"

#include "core/base/error.h"
#include "core/base/table_number.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

namespace bouncescope {
namespace {

enum OpsColumn : std::size_t {
    OpName,
    OpCpu,
    OpId,
    OpAddress,
    OpSize,
    OpMinAlign,
    OpAllocAlign,
    OpDirection,
    OpSlot
};

/// A field in quotes may hold the separator, as "4,096" does.
std::vector<std::string_view> fieldsOfRow(std::string_view row, char separator) {
    std::vector<std::string_view> fields;
    for (bool more = true; more;) {
        const std::size_t start = row.find_first_not_of(' ');
        const bool isQuoted = start != std::string_view::npos && row[start] == '"';
        const std::size_t closing = isQuoted ? row.find('"', start + 1) : std::string_view::npos;
        const std::size_t end = row.find(separator, closing == std::string_view::npos ? 0 : closing);
        const std::string_view field = trimmed(row.substr(0, end));
        fields.push_back(
            isQuoted && field.size() >= 2 && field.back() == '"' ? field.substr(1, field.size() - 2) : field);
        more = end != std::string_view::npos;
        row.remove_prefix(more ? end + 1 : 0);
    }
    return fields;
}

} // namespace

OpsReader::OpsReader(InputFile& file) : file_(file) {
    const std::string expected = fmt::format("{}", fmt::join(opsColumns, " "));
    const auto header = nextRow();
    if (!header) {
        fail("the file is empty; it should start with the header: " + expected);
    }
    width_ = header->size();
    for (std::size_t column = 0; column < opsColumns.size(); ++column) {
        const auto found = std::ranges::find(*header, opsColumns.at(column), lowered);
        positions_.at(column) = static_cast<std::size_t>(found - header->begin());
        if (found == header->end() && column != OpSlot) {
            fail(fmt::format("the header has no column \"{}\"; it should be, with tabs between: {}",
                             opsColumns.at(column), expected));
        }
    }
}

void OpsReader::fail(const std::string& cause) const {
    throw InputError(file_.name(), file_.lineNumber(), cause);
}

std::optional<std::vector<std::string_view>> OpsReader::nextRow() {
    while (const auto line = file_.nextLine()) {
        if (line->find_first_not_of(" \t,;\"") == std::string_view::npos || line->starts_with('#')) {
            continue;
        }
        if (separator_ == '\0') {
            const std::size_t first = line->find_first_of("\t,;");
            separator_ = first == std::string_view::npos ? '\t' : (*line)[first];
        }
        return fieldsOfRow(*line, separator_);
    }
    return std::nullopt;
}

std::uint64_t OpsReader::number(const Op& op, std::size_t column, std::uint64_t most) const {
    return number(op.fields.at(column), column, most);
}

std::uint64_t OpsReader::number(std::string_view field, std::size_t column, std::uint64_t most) const {
    try {
        return parseTableNumber(field, most);
    } catch (const InputError& error) {
        fail(fmt::format("{} is {}, which {}", opsColumns.at(column), inQuotes(field), error.what()));
    }
}

std::uint32_t OpsReader::mask(const Op& op, std::size_t column) const {
    const std::uint64_t value = number(op, column, std::numeric_limits<std::uint32_t>::max());
    if ((value & (value + 1)) != 0) {
        fail(fmt::format("{} is {:#x}, not a mask of low bits such as 0xfff", opsColumns.at(column), value));
    }
    return static_cast<std::uint32_t>(value);
}

std::optional<Op> OpsReader::next() {
    const auto row = nextRow();
    if (!row) {
        return std::nullopt;
    }
    if (row->size() > width_ &&
        !std::all_of(row->begin() + static_cast<std::ptrdiff_t>(width_), row->end(), std::ranges::empty)) {
        fail(fmt::format("the row has {} fields, and the header {}", row->size(), width_));
    }
    Op op;
    std::ranges::transform(positions_, op.fields.begin(), [&](std::size_t at) {
        return at < std::min(row->size(), width_) ? (*row)[at] : "";
    });
    const std::string name = lowered(op.fields[OpName]);
    if (name != "map" && name != "unmap") {
        fail(fmt::format("op is {}, not map or unmap", inQuotes(op.fields[OpName])));
    }
    constexpr std::uint64_t any = std::numeric_limits<std::uint64_t>::max();
    op.isMap = name == "map";
    op.id = number(op, OpId, any);
    if (op.isMap) {
        op.cpu = static_cast<CpuId>(number(op, OpCpu, std::numeric_limits<CpuId>::max()));
        op.need = {Address{number(op, OpAddress, any)}, Bytes{number(op, OpSize, any / 4)},
                   mask(op, OpMinAlign), mask(op, OpAllocAlign)};
        if (op.need.size == 0_B) {
            fail("size is 0, which the kernel never maps");
        }
    }
    return op;
}

std::int64_t OpsReader::recordedSlot(const Op& op) const {
    const std::string_view field = op.fields[OpSlot];
    if (!field.starts_with('-')) {
        return static_cast<std::int64_t>(number(op, OpSlot, std::numeric_limits<SlotIndex>::max()));
    }
    if (number(field.substr(1), OpSlot, std::numeric_limits<SlotIndex>::max()) != 1) {
        fail(fmt::format("slot is {}, but only -1 stands for a failure", inQuotes(field)));
    }
    return -1;
}

} // namespace bouncescope
