// Preloaded, it makes writes to the files in FAULT_FOLDER go wrong as FAULT says:
//
//   short       each write takes only half of its bytes
//   full        the first write takes half, and the next finds no space
//   full-late   no space shows until fsync, as over NFS, and only after FAULT_GOOD_FILES files
//   kill        SIGKILL after half of the first write
//   stall       says "stalled" after half of the first write, and never returns
//
// With FAULT_NAMED_DRAFTS the file system has no O_TMPFILE, as on NFS, FAT or 9p.

#include <linux/fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

std::string_view variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool isInFaultyFolder(int descriptor) {
    std::array<char, 32> link{};
    std::array<char, 4096> path{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
    return ::readlink(link.data(), path.data(), path.size() - 1) > 0 &&
           std::string_view(path.data()).starts_with(variable("FAULT_FOLDER"));
}

ssize_t realWrite(int descriptor, const void* bytes, std::size_t size) {
    return ::syscall(SYS_write, descriptor, bytes, size);
}

[[noreturn]] void stall() {
    constexpr std::string_view word = "stalled\n";
    realWrite(STDERR_FILENO, word.data(), word.size());
    while (true) {
        ::pause();
    }
}

int failWith(int cause) {
    errno = cause;
    return -1;
}

} // namespace

// Named by their symbols, so that they do not clash with the C library's declarations.
ssize_t faultyWrite(int descriptor, const void* bytes, std::size_t size) __asm__("write");
int faultyFsync(int descriptor) __asm__("fsync");
int faultyOpen(const char* path, int flags, unsigned mode) __asm__("open");

ssize_t faultyWrite(int descriptor, const void* bytes, std::size_t size) {
    static bool isFull = false;
    const std::string_view fault = variable("FAULT");
    if (fault.empty() || fault == "full-late" || !isInFaultyFolder(descriptor)) {
        return realWrite(descriptor, bytes, size);
    }
    if (isFull) {
        return failWith(ENOSPC);
    }
    isFull = fault == "full";
    const ssize_t written = realWrite(descriptor, bytes, (size + 1) / 2);
    if (fault == "kill") {
        std::raise(SIGKILL);
    } else if (fault == "stall") {
        stall();
    }
    return written;
}

int faultyFsync(int descriptor) {
    static long synced = 0;
    const char* const goodFiles = std::getenv("FAULT_GOOD_FILES");
    if (variable("FAULT") == "full-late" && isInFaultyFolder(descriptor) &&
        ++synced > (goodFiles != nullptr ? std::strtol(goodFiles, nullptr, 10) : 0)) {
        return failWith(ENOSPC);
    }
    return static_cast<int>(::syscall(SYS_fsync, descriptor));
}

int faultyOpen(const char* path, int flags, unsigned mode) {
    if ((flags & O_TMPFILE) == O_TMPFILE && !variable("FAULT_NAMED_DRAFTS").empty()) {
        return failWith(EOPNOTSUPP);
    }
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}
