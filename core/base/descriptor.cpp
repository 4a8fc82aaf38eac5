#include "core/base/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace bouncescope {

void Descriptor::close() {
    if (number_ >= 0) {
        ::close(std::exchange(number_, -1));
    }
}

void throwLastError(const std::string& failure) {
    throw std::system_error(errno, std::generic_category(), failure);
}

void writeAll(int descriptor, std::string_view bytes, const std::string& failure) {
    while (!bytes.empty()) {
        if (const ssize_t written = ::write(descriptor, bytes.data(), bytes.size()); written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            // Whoever shares standard output may have made it non-blocking.
            pollfd room{descriptor, POLLOUT, 0};
            ::poll(&room, 1, -1);
        } else if (errno != EINTR) {
            throwLastError(failure);
        }
    }
}

Descriptor fileInMemory(std::string_view content) {
    const std::string failure = "cannot make a file in memory";
    Descriptor file(::memfd_create("bouncescope", MFD_CLOEXEC));
    if (!file) {
        throwLastError(failure);
    }
    writeAll(file.number(), content, failure);
    return file;
}

Descriptor fileInTemporaryFolder() {
    const char* const chosen = std::getenv("TMPDIR");
    const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    const std::string failure = "cannot make a temporary file in " + folder;
    std::string name = folder + "/bouncescope-XXXXXX";
    Descriptor file(::mkostemp(name.data(), O_CLOEXEC));
    if (!file) {
        throwLastError(failure);
    }
    ::unlink(name.c_str());
    return file;
}

} // namespace bouncescope
