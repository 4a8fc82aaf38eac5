#include "app/trace_options.h"

#include "core/base/error.h"
#include "core/sources/trace/traced_machine.h"

namespace bouncescope {

void AlignMaskOptions::addTo(CLI::App& command) {
    command
        .add_option("--min-align-mask", texts_,
                    "A traced device's min_align_mask, such as 0000:00:07.0=0xfff for NVMe (repeatable)")
        ->type_name("[DEVICE=]MASK")
        ->allow_extra_args(false);
}

AlignMasks AlignMaskOptions::of(const Trace& trace) const {
    try {
        return parseAlignMasks(texts_, trace);
    } catch (const InputError& error) {
        throw InputError("--min-align-mask", 0, error.what());
    }
}

Scenario settingsFor(const Trace& trace, const ScenarioOptions& options) {
    Scenario settings = machineOf(trace).settings;
    options.applyTo(settings);
    return settings;
}

} // namespace bouncescope
