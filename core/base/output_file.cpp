#include "core/base/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace bouncescope {

OutputFile::OutputFile(const std::filesystem::path& target) : target_(target), draft_(target) {
    struct stat existing{};
    const bool exists = ::stat(target.c_str(), &existing) == 0;
    if (target == "-" || target == "/dev/stdout") {
        descriptor_ = ::dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(existing.st_mode)) {
        descriptor_ = ::open(target.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || ::access(target.c_str(), W_OK) == 0) {
        // Replace what a link points to, not the link.
        target_ = exists ? std::filesystem::canonical(target) : target;
        for (int attempt = 0; descriptor_ < 0 && (attempt == 0 || errno == EEXIST); ++attempt) {
            draft_ = target_.parent_path() /
                     fmt::format(".bouncescope-{}-{}{}", ::getpid(), attempt, target.extension().string());
            descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        }
        if (exists && descriptor_ >= 0) {
            ::fchmod(descriptor_, existing.st_mode);
        }
    }
    if (descriptor_ < 0) {
        fail();
    }
}

OutputFile::~OutputFile() {
    ::close(descriptor_);
    if (draft_ != target_) {
        ::unlink(draft_.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    constexpr std::size_t batch = 1U << 16U;
    pending_ += bytes;
    if (pending_.size() >= batch) {
        flush();
    }
}

void OutputFile::flush() {
    for (std::size_t done = 0; done < pending_.size();) {
        const ssize_t written = ::write(descriptor_, &pending_[done], pending_.size() - done);
        if (written < 0 && errno != EINTR) {
            fail();
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(written, 0));
    }
    pending_.clear();
}

void OutputFile::commit() {
    flush();
    if (draft_ != target_ && (::fsync(descriptor_) != 0 || ::rename(draft_.c_str(), target_.c_str()) != 0)) {
        fail();
    }
    draft_ = target_;
}

void OutputFile::fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw std::runtime_error(fmt::format("cannot write {}: {}", target_.string(), cause));
}

void writeFile(const std::filesystem::path& target, std::string_view bytes) {
    OutputFile file(target);
    file.write(bytes);
    file.commit();
}

} // namespace bouncescope
