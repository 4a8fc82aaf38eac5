#include "core/base/random.h"
#include "core/machine/boot/boot_rule.h"
#include "core/machine/boot/pool_sizer.h"

namespace bouncescope {
namespace {

InitFlags xenFlags(const BootFacts& /*facts*/) {
    const InitFlag unset{.value = false, .source = "x86 default"};
    return {{.value = true, .source = "Xen dom0"}, unset, {.value = true, .source = "Xen PV"}, unset, unset};
}

void xenResize(const BootFacts& /*facts*/, PoolSizer& sizer) {
    sizer.remapAtMost(XenMemory::mostExchanged);
}

/// The same pages lie apart in every run, whatever its seed.
bool liesApart(std::uint64_t page, std::uint32_t percent) {
    return Random(page).below(100) < percent;
}

} // namespace

Address XenMemory::machineAddressOf(Address guest) const {
    const std::uint64_t page = guest.value / frame.count();
    // Scattered pages lie above the others, with a gap before each.
    return start + Bytes{guest.value} + (liesApart(page, scatteredPercent) ? span + frame * (page + 1) : 0_B);
}

bool XenMemory::isContiguous(Address guest, Bytes size) const {
    const Address first = machineAddressOf(guest);
    for (Bytes next = frame - Bytes{guest.value} % frame; next < size; next += frame) {
        if (machineAddressOf(guest + next) != first + next) {
            return false;
        }
    }
    return true;
}

BootRule xenBootRule() {
    BootRule rule = x86BootRule();
    rule.flags = xenFlags;
    rule.resize = xenResize;
    rule.remapsPool = true;
    return rule;
}

} // namespace bouncescope
