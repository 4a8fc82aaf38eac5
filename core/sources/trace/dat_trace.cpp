#include "core/sources/trace/dat_trace.h"

#include "core/base/error.h"
#include "core/sources/trace/dat_decoder.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace bouncescope {
namespace {

class OwnedDescriptor {
public:
    explicit OwnedDescriptor(int number) : number_(number) {}
    OwnedDescriptor(OwnedDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    ~OwnedDescriptor() { close(); }

    [[nodiscard]] int number() const { return number_; }
    void close() {
        if (number_ >= 0) {
            ::close(std::exchange(number_, -1));
        }
    }

private:
    int number_;
};

/// What the child sends at a time.
struct EventBatch {
    std::array<TraceEvent, 512> events;
    std::size_t count = 0;
    bool last = false;
    DatOutcome outcome;
};

[[noreturn]] void failToDecode() {
    throw std::system_error(errno, std::generic_category(), "cannot decode the trace.dat");
}

bool writeFully(int descriptor, const char* data, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t written = ::write(descriptor, data + done, size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(written, 0));
    }
    return true;
}

/// libtracecmd seeks, so it needs a real file.
OwnedDescriptor seekableDat(InputFile& file) {
    OwnedDescriptor stored(::open(file.name().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::string magic(traceDatMagic.size(), '\0');
    if (::pread(stored.number(), magic.data(), magic.size(), 0) > 0 && magic == traceDatMagic) {
        return stored;
    }
    OwnedDescriptor unpacked(::memfd_create("trace.dat", MFD_CLOEXEC));
    const std::string content = file.readAll();
    if (!writeFully(unpacked.number(), content.data(), content.size()) ||
        ::lseek(unpacked.number(), 0, SEEK_SET) != 0) {
        failToDecode();
    }
    return unpacked;
}

[[noreturn]] void decodeInChild(int dat, int parent) noexcept {
    // The library prints its complaints, and its crash is an answer, not a bug to keep a core of.
    const int nowhere = ::open("/dev/null", O_WRONLY);
    ::dup2(nowhere, STDOUT_FILENO);
    ::dup2(nowhere, STDERR_FILENO);
    const rlimit none{0, 0};
    ::setrlimit(RLIMIT_CORE, &none);
    EventBatch batch;
    const auto send = [&] {
        if (!writeFully(parent, reinterpret_cast<const char*>(&batch), sizeof batch)) {
            ::_exit(1);
        }
        batch.count = 0;
    };
    batch.outcome = decodeDat(dat, [&](const TraceEvent& event) {
        batch.events[batch.count++] = event;
        if (batch.count == batch.events.size()) {
            send();
        }
    });
    batch.last = true;
    send();
    ::_exit(0);
}

class DecodingChild {
public:
    DecodingChild(int dat, std::array<int, 2> ends) : channel_(ends[0]), pid_(::fork()) {
        const OwnedDescriptor childsEnd(ends[1]);
        if (pid_ < 0) {
            failToDecode();
        }
        if (pid_ == 0) {
            channel_.close();
            decodeInChild(dat, childsEnd.number());
        }
    }
    ~DecodingChild() {
        ::kill(pid_, SIGKILL);
        while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    DecodingChild(const DecodingChild&) = delete;
    DecodingChild& operator=(const DecodingChild&) = delete;

    /// False if the child has died, or has been silent for so long that it must be spinning.
    bool receive(EventBatch& batch, const Progress& progress) const {
        constexpr int waitMilliseconds = 100;
        constexpr int mostWaits = 200;
        int waits = 0;
        for (std::size_t done = 0; done < sizeof batch;) {
            // libtracecmd does not tell how far it has come.
            reportProgress(progress, 0);
            pollfd wanted{channel_.number(), POLLIN, 0};
            if (::poll(&wanted, 1, waitMilliseconds) <= 0) {
                if (++waits == mostWaits) {
                    return false;
                }
                continue;
            }
            const ssize_t got =
                ::read(channel_.number(), reinterpret_cast<char*>(&batch) + done, sizeof batch - done);
            if (got <= 0) {
                return false;
            }
            done += static_cast<std::size_t>(got);
        }
        return batch.count <= batch.events.size();
    }

private:
    OwnedDescriptor channel_;
    pid_t pid_;
};

} // namespace

void readDatEvents(InputFile& file, TraceAssembler& assembler, const Progress& progress) {
    const OwnedDescriptor dat = seekableDat(file);
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        failToDecode();
    }
    const DecodingChild child(dat.number(), ends);
    EventBatch batch;
    while (!batch.last) {
        if (!child.receive(batch, progress) || (batch.last && !batch.outcome.complete)) {
            throw InputError(file.name(), 0,
                             "this trace.dat is cut short or damaged: libtracecmd cannot read it");
        }
        for (std::size_t index = 0; index < batch.count; ++index) {
            assembler.add(batch.events[index]);
        }
    }
    Trace& trace = assembler.trace();
    trace.cpusSeen = std::max(trace.cpusSeen, std::min(batch.outcome.cpus, mostTracedCpus));
    trace.gaps.damagedEvents += batch.outcome.damagedEvents;
}

} // namespace bouncescope
