#include "core/base/output_file.h"

#include "core/base/parse.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <mutex>
#include <optional>
#include <set>

namespace bouncescope {
namespace {

std::mutex namedDraftsMutex;
std::set<std::filesystem::path> namedDrafts;

/// Where a chain of symbolic links ends, which need not exist yet. It stops at /proc/self/fd, whose links
/// stand for open descriptors.
std::filesystem::path endOfLinks(std::filesystem::path path, const std::filesystem::path& descriptors) {
    constexpr int mostLinks = 40;
    for (int link = 0; link < mostLinks; ++link) {
        std::error_code error;
        const auto folder =
            std::filesystem::canonical(path.has_parent_path() ? path.parent_path() : ".", error);
        if (error) {
            break;
        }
        path = folder / path.filename();
        const auto next = std::filesystem::read_symlink(path, error);
        if (error || folder == descriptors) {
            break;
        }
        path = folder / next;
    }
    return path;
}

/// Replacing the file that standard output or error goes to would lose what they write.
std::optional<int> standardStreamTo(const struct stat& file) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (struct stat open{}; ::fstat(stream, &open) == 0 && S_ISREG(open.st_mode) &&
                                open.st_dev == file.st_dev && open.st_ino == file.st_ino) {
            return stream;
        }
    }
    return std::nullopt;
}

Descriptor copyOfDescriptor(std::uint64_t number) {
    return Descriptor(
        ::fcntl(static_cast<int>(std::min<std::uint64_t>(number, INT_MAX)), F_DUPFD_CLOEXEC, 0));
}

} // namespace

OutputFile::OutputFile(std::filesystem::path name)
    : name_(std::move(name)),
      failure_("cannot write " + (name_ == "-" ? "to standard output" : name_.string())) {
    std::error_code noProc;
    const auto descriptors = std::filesystem::canonical("/proc/self/fd", noProc);
    const auto end = endOfLinks(name_, descriptors);
    const auto number = tryCount(end.filename().string());
    struct stat existing{};
    if (name_ == "-") {
        descriptor_ = copyOfDescriptor(STDOUT_FILENO);
    } else if (number && end.parent_path() == descriptors) {
        descriptor_ = copyOfDescriptor(*number);
    } else if (::stat(name_.c_str(), &existing) != 0) {
        if (errno == ENOENT && end.has_filename()) {
            target_ = end;
            openDraft();
        }
    } else if (const auto stream = standardStreamTo(existing)) {
        descriptor_ = copyOfDescriptor(*stream);
    } else if (!S_ISREG(existing.st_mode)) {
        descriptor_ = Descriptor(::open(name_.c_str(), O_WRONLY | O_CLOEXEC));
    } else if (::access(name_.c_str(), W_OK) == 0) {
        target_ = end;
        openDraft();
        // Only root may keep another's ownership, and not every file system has modes.
        [[maybe_unused]] const int refused = ::fchown(descriptor_.number(), existing.st_uid, existing.st_gid);
        ::fchmod(descriptor_.number(), existing.st_mode);
    }
    if (!descriptor_) {
        throwLastError(failure_);
    }
}

OutputFile::~OutputFile() {
    if (!draft_.empty()) {
        const std::scoped_lock lock(namedDraftsMutex);
        ::unlink(draft_.c_str());
        namedDrafts.erase(draft_);
    }
}

template <typename Create>
void OutputFile::nameDraft(const Create& create) {
    const std::scoped_lock lock(namedDraftsMutex);
    for (int attempt = 0; draft_.empty(); ++attempt) {
        const auto path = target_.parent_path() / fmt::format(".bouncescope-{}-{}", ::getpid(), attempt);
        if (create(path.c_str())) {
            draft_ = path;
        } else if (errno != EEXIST) {
            throwLastError(failure_);
        }
    }
    namedDrafts.insert(draft_);
}

void OutputFile::openDraft() {
    constexpr mode_t forAll = 0666;
    descriptor_ = Descriptor(::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, forAll));
    // NFS, FAT and 9p have no files without a name, and it takes /proc to give such a file its name.
    if (!descriptor_ || ::access(descriptor_.path().c_str(), F_OK) != 0) {
        nameDraft([this](const char* path) {
            descriptor_.close();
            descriptor_ = Descriptor(::open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, forAll));
            return static_cast<bool>(descriptor_);
        });
    }
}

void OutputFile::write(std::string_view bytes) {
    constexpr std::size_t batch = 1U << 16U;
    isFlushed_ = false;
    pending_ += bytes;
    if (pending_.size() >= batch) {
        writePending();
    }
}

void OutputFile::writePending() {
    writeAll(descriptor_.number(), pending_, failure_);
    pending_.clear();
}

void OutputFile::flush() {
    writePending();
    if (!target_.empty() && !isFlushed_ && ::fsync(descriptor_.number()) != 0) {
        throwLastError(failure_);
    }
    isFlushed_ = true;
}

void OutputFile::prepareCommit() {
    flush();
    if (!target_.empty() && draft_.empty()) {
        nameDraft([unnamed = descriptor_.path()](const char* path) {
            return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
        });
    }
}

void OutputFile::commit() {
    prepareCommit();
    if (!target_.empty()) {
        const std::scoped_lock lock(namedDraftsMutex);
        if (::rename(draft_.c_str(), target_.c_str()) != 0) {
            throwLastError(failure_);
        }
        namedDrafts.erase(std::exchange(draft_, {}));
    }
}

void writeFile(const std::filesystem::path& target, std::string_view bytes) {
    OutputFile file(target);
    file.write(bytes);
    file.commit();
}

void abandonDrafts() {
    namedDraftsMutex.lock();
    for (const std::filesystem::path& draft : namedDrafts) {
        ::unlink(draft.c_str());
    }
}

} // namespace bouncescope
