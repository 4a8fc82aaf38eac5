#pragma once

#include "core/analysis/diagnosis/diagnosis.h"
#include "core/sources/log/counter_samples.h"

namespace bouncescope {

/// Samples show use, not failures, so the cause is inferred from how full the pool got.
BootDiagnosis diagnoseCounters(const CounterSamples& table);

} // namespace bouncescope
