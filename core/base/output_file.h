#pragma once

#include "core/base/descriptor.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace bouncescope {

/// The one way to write a file. The bytes go to a draft in the target's folder, which replaces the target
/// on commit, so that the old file or the new one is always there, whole. Where the file system allows,
/// the draft has no name, and not even a kill leaves it behind.
///
/// A symbolic link is followed. A device, a pipe, an open descriptor such as /dev/stderr, and "-" (standard
/// output) are written directly. A failure throws std::system_error.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path name);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// As it was given.
    [[nodiscard]] const std::filesystem::path& name() const { return name_; }
    /// The file that commit() replaces, with links resolved. Empty if the bytes are written directly.
    [[nodiscard]] const std::filesystem::path& target() const { return target_; }

    void write(std::string_view bytes);
    /// Puts all that was written on the disk, where a lack of space shows at the latest.
    void flush();
    /// Does all of a commit but the rename, so that several files can be replaced together.
    void prepareCommit();
    void commit();

private:
    void openDraft();
    void writePending();
    /// Calls `create` with names beside the target until it finds one that is free.
    template <typename Create>
    void nameDraft(const Create& create);

    std::filesystem::path name_;
    std::filesystem::path target_;
    std::filesystem::path draft_; ///< empty while the draft has no name
    std::string failure_;
    std::string pending_;
    Descriptor descriptor_;
    bool isFlushed_ = false;
};

/// Saves a document, which unlike an OutputSet's files may replace the one that it was read from.
void writeFile(const std::filesystem::path& target, std::string_view bytes);

/// For a program that is about to exit without unwinding: removes every draft that has a name, and blocks
/// for ever any thread that would make or commit another.
void abandonDrafts();

} // namespace bouncescope
