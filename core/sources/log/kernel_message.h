#pragma once

#include "core/base/units.h"

#include <optional>
#include <string>

namespace bouncescope {

/// A line of the user's file, safe to print. One that was wrapped is whole again.
struct QuotedLine {
    std::size_t number = 0;
    std::string text;
};

/// A line of a kernel log that bears on bounce buffering, in whichever kernel's spelling.
struct KernelMessage {
    enum class Kind {
        NewBoot,          ///< the journal says so, or the uptime falls
        Version,          ///< `text` is the release
        EarlyCommandLine, ///< `text`, before the kernel has added its built-in options
        CommandLine,      ///< `text`
        Cpus,             ///< `count`
        Memory,           ///< `size`
        Areas,            ///< `count`
        PoolInUse,
        PoolRange,   ///< `address`, `poolSlots`
        PoolResized, ///< `poolSlots`
        PoolHalved,  ///< from `count` to `poolSlots`
        PoolCut,     ///< late init got only `poolSlots`
        PoolMissing,
        PoolReleased,
        PlatformSign, ///< `text` is the platform's name
        Encrypted,    ///< the same, for an encrypted one
        Suppressed,   ///< `count` failures that the rate limit hid
        SuppressedEchoes,
        // Failures. Any of them may lack a figure.
        Full,           ///< `size`, `poolSlots`, `usedSlots`
        OutOfSpace,     ///< `size`; older kernels print it after Full
        CoherentFailed, ///< `size`; likewise
        BufferOverflow, ///< the buffer's `address`, `size`, `mask`, `busLimit`
        SlotOverflow,   ///< the same for a slot
        NoPoolToUse,
        BounceForbidden, ///< the buffer's `address`; older kernels under swiotlb=noforce
        FullPanic,       ///< older kernels may stop after OutOfSpace
        SetupPanic,      ///< no memory for the pool's table of slots
    };

    Kind kind = Kind::NewBoot;
    QuotedLine line;
    std::optional<Nanoseconds> uptime;
    std::optional<std::chrono::seconds> wallClock;
    std::uint64_t times = 1; ///< syslog folds repeats into one line
    std::string device;      ///< "e1000 0000:00:08.0"
    std::string text;
    std::uint64_t count = 0;
    std::optional<Bytes> size;
    std::optional<std::uint64_t> poolSlots;
    std::optional<std::uint64_t> usedSlots;
    std::optional<Address> address;
    std::optional<std::uint64_t> mask;
    std::uint64_t busLimit = 0;
    bool cutShort = false; ///< it ends before its figures do

    [[nodiscard]] bool isFailure() const { return kind >= Kind::Full; }
};

/// Cuts a very long line, and replaces what a terminal or JSON could not take.
QuotedLine quoteLine(std::size_t number, std::string text);

} // namespace bouncescope
