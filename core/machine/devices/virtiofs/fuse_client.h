#pragma once

#include "core/machine/devices/share/file_workload.h"
#include "core/machine/kernel/kernel_behaviour.h"

namespace bouncescope {

/// The requests that the kernel's FUSE client sends over virtio for a workload, with cold caches. A
/// Message's request and reply are its arguments, without the two headers.
class FuseClient {
public:
    FuseClient(const KernelBehaviour& kernel, Bytes page);

    [[nodiscard]] static Message init();
    /// Each task has files of its own.
    [[nodiscard]] Script scriptOf(const FileWorkload& workload) const;
    /// The files that the server looks up to answer a request, beyond the one that any request is about.
    [[nodiscard]] static std::uint64_t entriesIn(const Message& message);

private:
    [[nodiscard]] Script listing(std::uint64_t entries) const;
    [[nodiscard]] Message readDirectory(Bytes returned) const;
    [[nodiscard]] Sequence readAhead(Bytes total, Bytes block) const;
    [[nodiscard]] Sequence write(Bytes size) const;

    Bytes page_;
    Bytes largestPayload_;
    Bytes listingRoom_;
    bool listsInOnePiece_;
    bool widensReadahead_;
};

} // namespace bouncescope
