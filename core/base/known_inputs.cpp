#include "core/base/known_inputs.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>

namespace bouncescope {
namespace {

/// The device, the inode, and the time of birth, since a deleted file's inode is soon used again.
using FileIdentity = std::array<std::uint64_t, 5>;

std::optional<FileIdentity> regularFileAt(int descriptor, const char* path) {
    struct statx file{};
    if (::statx(descriptor, path, AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_BTIME, &file) != 0 ||
        !S_ISREG(file.stx_mode)) {
        return std::nullopt;
    }
    return FileIdentity{file.stx_dev_major, file.stx_dev_minor, file.stx_ino,
                        static_cast<std::uint64_t>(file.stx_btime.tv_sec), file.stx_btime.tv_nsec};
}

std::optional<FileIdentity> regularFileNamed(const std::filesystem::path& path, int meaningOfDash) {
    return path == "-" ? regularFileAt(meaningOfDash, "") : regularFileAt(AT_FDCWD, path.c_str());
}

std::mutex knownInputsMutex;
std::set<FileIdentity> knownInputs;

void rememberInput(const std::optional<FileIdentity>& file) {
    if (file) {
        const std::scoped_lock lock(knownInputsMutex);
        knownInputs.insert(*file);
    }
}

} // namespace

void noteInput(int descriptor) {
    rememberInput(regularFileAt(descriptor, ""));
}

void noteInput(const std::filesystem::path& path) {
    rememberInput(regularFileNamed(path, STDIN_FILENO));
}

bool isKnownInput(const std::filesystem::path& output) {
    const auto file = regularFileNamed(output, STDOUT_FILENO);
    const std::scoped_lock lock(knownInputsMutex);
    return file && knownInputs.contains(*file);
}

void refuseToWriteOverInput(const std::filesystem::path& output) {
    if (isKnownInput(output)) {
        throw InputError(output == "-" ? "<stdout>" : output.string(), 0,
                         "the output would write over this input; choose another name");
    }
}

} // namespace bouncescope
