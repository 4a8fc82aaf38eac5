#include "core/sources/ops/ops_reader.h"

#include "core/base/error.h"
#include "core/base/parse.h"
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

std::string_view unquotedField(std::string_view field) {
    field = trimmed(field);
    return field.size() >= 2 && field.front() == '"' && field.back() == '"'
               ? field.substr(1, field.size() - 2)
               : field;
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
        auto fields = split(*line, separator_);
        std::ranges::transform(fields, fields.begin(), unquotedField);
        return fields;
    }
    return std::nullopt;
}

std::uint64_t OpsReader::number(const Op& op, std::size_t column, std::uint64_t most) const {
    const auto value = tryCount(op.fields.at(column));
    if (!value || *value > most) {
        fail(fmt::format("{} is {}, not a decimal or 0x number up to {:#x}", opsColumns.at(column),
                         inQuotes(op.fields.at(column)), most));
    }
    return *value;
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
    return op.fields[OpSlot] == "-1"
               ? -1
               : static_cast<std::int64_t>(number(op, OpSlot, std::numeric_limits<SlotIndex>::max()));
}

} // namespace bouncescope
