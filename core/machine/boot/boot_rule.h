#pragma once

#include "core/machine/boot/boot.h"
#include "core/machine/boot/command_line.h"
#include "core/machine/platform/platform.h"

namespace bouncescope {

class PoolSizer;

/// What an architecture's code knows when it sets up the pool.
struct BootFacts {
    const KernelBehaviour& kernel;
    const Platform& platform;
    const CommandLine& line;
    const MemoryLayout& layout; ///< the platform's, with the scenario's choices
    const MemoryMap& memory;
};

/// The part of a boot that is an architecture's own.
struct BootRule {
    /// What it passes to swiotlb_init(), and why.
    InitFlags (*flags)(const BootFacts& facts);
    /// After the command line is read, and before the pool is made.
    void (*resize)(const BootFacts& facts, PoolSizer& sizer);
    /// What it logs once that is over.
    std::vector<std::string> (*closingLog)(const BootFacts& facts, const BootOutcome& outcome);
    bool heedsIommuSoft = false;
    /// The pool's memory is exchanged for other memory, so it is in reach anywhere, and cannot grow.
    bool remapsPool = false;
};

BootRule x86BootRule();
BootRule arm64BootRule();
BootRule xenBootRule();

} // namespace bouncescope
