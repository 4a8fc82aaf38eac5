#include "core/base/format.h"
#include "core/machine/boot/boot_rule.h"
#include "core/machine/boot/pool_sizer.h"

#include <algorithm>

namespace bouncescope {
namespace {

bool endsAboveDmaLimit(const BootFacts& facts) {
    return facts.memory.top() > facts.layout.lowLimit;
}

InitFlag arm64AddressingLimit(const BootFacts& facts) {
    const std::string limit = formatBytes(Bytes{facts.layout.lowLimit.value});
    if (facts.platform.encrypted) {
        return {.value = true, .source = "encrypted memory"};
    }
    if (endsAboveDmaLimit(facts)) {
        return {.value = true, .source = "RAM above " + limit};
    }
    return facts.kernel.bouncesSmallBuffers ? InitFlag{.value = true, .source = "the kmalloc rule"}
                                            : InitFlag{.value = false, .source = "RAM below " + limit};
}

InitFlags arm64Flags(const BootFacts& facts) {
    const InitFlag unset{.value = false, .source = "arm64 default"};
    const InitFlag force =
        facts.platform.encrypted ? InitFlag{.value = true, .source = "encrypted guest"} : unset;
    return {arm64AddressingLimit(facts), force, unset, {.value = true, .source = "arm64 default"}, unset};
}

void arm64Resize(const BootFacts& facts, PoolSizer& sizer) {
    if (facts.kernel.shrinksKmallocPool && !endsAboveDmaLimit(facts) && !facts.platform.encrypted) {
        sizer.resize(
            std::min(Bytes{divideUp(facts.memory.total().count(), 1024)}, slotSize * defaultPoolSlots),
            "An arm64 kernel",
            "whose devices reach all RAM keeps 1 MiB of pool for each GiB, for small buffers");
    }
}

std::vector<std::string> arm64ClosingLog(const BootFacts& /*facts*/, const BootOutcome& /*outcome*/) {
    return {};
}

} // namespace

BootRule arm64BootRule() {
    return {arm64Flags, arm64Resize, arm64ClosingLog};
}

} // namespace bouncescope
