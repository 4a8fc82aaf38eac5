#include "core/base/text.h"
#include "core/diagnosis/diagnose_file.h"
#include "core/diagnosis/reproduction.h"
#include "core/import/ops/replay.h"
#include "core/report/diagnosis_report.h"
#include "core/scenario/scenario_file.h"
#include "tests/fuzz/fuzz_target.h"

namespace bouncescope::fuzz {
namespace {

constexpr Bytes largestUnpacked = 1_MiB;

void callTable(std::string_view input) {
    for (const SearchRule rule : {SearchRule::Strided, SearchRule::Aligned}) {
        InputFile file("fuzz", input, largestUnpacked);
        require(replayOps(file, Pool({512, 2, {}}, rule), false).peakSlots <= 512, "the peak fits the pool");
    }
}

void kernelLog(std::string_view input) {
    InputFile file("fuzz", input, largestUnpacked);
    looksLikeKernelLog(file);
    const Diagnosis diagnosis = diagnose(file);
    require(isUtf8(diagnosisText(diagnosis)), "the report is text");
    require(!toJson(diagnosis).at("findings").empty(), "there is a finding");
    if (const auto scenario = reproduce(diagnosis.verdict())) {
        parseScenario(toToml(*scenario), "fuzz");
    }
}

const bool logTargetRegistered = registerTarget("log", kernelLog);
const bool fileTargetsRegistered = registerTarget("ops", callTable);

} // namespace
} // namespace bouncescope::fuzz
