#include "core/base/format.h"
#include "core/machine/boot/boot_rule.h"
#include "core/machine/boot/pool_sizer.h"

#include <algorithm>

namespace bouncescope {
namespace {

InitFlag x86AddressingLimit(const BootFacts& facts) {
    const Address limit = facts.layout.lowLimit;
    if (facts.platform.encrypted) {
        return {.value = true, .source = "encrypted memory"};
    }
    if (facts.line.iommuSoft) {
        return {.value = true, .source = "iommu=soft"};
    }
    if (facts.memory.top() <= limit) {
        return {.value = false, .source = "RAM below " + formatBytes(Bytes{limit.value})};
    }
    if (facts.line.iommuOff) {
        return {.value = false, .source = "iommu=off"};
    }
    return {.value = true, .source = "RAM above " + formatBytes(Bytes{limit.value})};
}

InitFlags x86Flags(const BootFacts& facts) {
    const InitFlag unset{.value = false, .source = "x86 default"};
    const InitFlag force =
        facts.platform.encrypted ? InitFlag{.value = true, .source = "encrypted guest"} : unset;
    return {x86AddressingLimit(facts), force, unset, unset, unset};
}

void x86Resize(const BootFacts& facts, PoolSizer& sizer) {
    if (facts.platform.encrypted && facts.kernel.resizesForEncryption) {
        sizer.resize(std::clamp(Bytes{facts.memory.total().count() * 6 / 100}, 64_MiB, 1_GiB),
                     "An encrypted guest", "takes 6% of RAM for its pool, within 64 MiB to 1 GiB");
    }
}

std::vector<std::string> x86ClosingLog(const BootFacts& facts, const BootOutcome& outcome) {
    const bool byForce = facts.kernel.forceLogsRange && facts.line.mode() == ForceMode::Force;
    if (outcome.flags.late.value || !(outcome.flags.addressingLimit.value || byForce)) {
        return {};
    }
    return {"PCI-DMA: Using software bounce buffering for IO (SWIOTLB)", poolRangeLine(outcome.madePool())};
}

} // namespace

BootRule x86BootRule() {
    return {.flags = x86Flags, .resize = x86Resize, .closingLog = x86ClosingLog, .heedsIommuSoft = true};
}

} // namespace bouncescope
