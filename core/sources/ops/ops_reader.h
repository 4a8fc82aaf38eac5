#pragma once

#include "core/base/input_file.h"
#include "core/machine/swiotlb/search_plan.h"

#include <array>
#include <vector>

namespace bouncescope {

inline constexpr Bytes largestOpsFile = 1_GiB;
inline constexpr std::array<std::string_view, 9> opsColumns{
    "op", "cpu", "id", "orig_addr", "size", "min_align_mask", "alloc_align_mask", "dir", "slot"};

/// One call to the allocator.
struct Op {
    bool isMap = true;
    CpuId cpu = 0;
    std::uint64_t id = 0;
    Need need;
    /// As written, in the order of opsColumns. They last until the next row is read.
    std::array<std::string_view, opsColumns.size()> fields;
};

/// Reads a table of map and unmap calls. Columns go by their names, and may be separated by commas
/// or semicolons instead of tabs. Throws InputError.
class OpsReader {
public:
    explicit OpsReader(InputFile& file);

    std::optional<Op> next();
    /// The row's own slot, where -1 is a failure.
    [[nodiscard]] std::int64_t recordedSlot(const Op& op) const;
    [[nodiscard]] std::size_t lineNumber() const { return file_.lineNumber(); }
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::optional<std::vector<std::string_view>> nextRow();
    [[nodiscard]] std::uint64_t number(const Op& op, std::size_t column, std::uint64_t most) const;
    [[nodiscard]] std::uint64_t number(std::string_view field, std::size_t column, std::uint64_t most) const;
    [[nodiscard]] std::uint32_t mask(const Op& op, std::size_t column) const;

    InputFile& file_;
    char separator_ = '\0';
    std::array<std::size_t, opsColumns.size()> positions_{};
    std::size_t width_ = 0;
};

} // namespace bouncescope
