#pragma once

#include <filesystem>
#include <string_view>

namespace bouncescope {

/// Writes beside the target and renames on commit, so that a failed or cancelled write leaves an
/// existing file untouched. A device, a pipe or "-" (standard output) is written directly. Throws
/// std::runtime_error.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& target);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view bytes);
    /// For another program to write to instead. It has the target's extension.
    [[nodiscard]] const std::filesystem::path& draftPath() const { return draft_; }
    void commit();

private:
    void flush();
    [[noreturn]] void fail() const;

    std::filesystem::path target_;
    std::filesystem::path draft_;
    std::string pending_;
    int descriptor_ = -1;
};

void writeFile(const std::filesystem::path& target, std::string_view bytes);

} // namespace bouncescope
