#include "core/output/text/diagnosis_report.h"

#include "core/analysis/diagnosis/findings.h"
#include "core/base/format.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <array>

namespace bouncescope {
namespace {

template <typename Value>
nlohmann::ordered_json knownOrNull(const std::optional<Value>& value) {
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

nlohmann::ordered_json textOrNull(const std::string& text) {
    return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
}

nlohmann::ordered_json lineOrNull(std::size_t number) {
    return number == 0 ? nlohmann::ordered_json() : nlohmann::ordered_json(number);
}

nlohmann::ordered_json bootDiagnosisJson(const BootDiagnosis& boot) {
    return {{"cause", nameOf(boot.cause)},
            {"pool_slots", knownOrNull(boot.poolSlots)},
            {"largest_request_bytes", boot.largestRequest
                                          ? nlohmann::ordered_json(boot.largestRequest->count())
                                          : nlohmann::ordered_json()},
            {"used_slots", knownOrNull(boot.usedSlots)},
            {"larger_pool_helps", knownOrNull(boot.largerPoolHelps)},
            {"suggested_option", textOrNull(boot.suggestedOption)},
            {"device", textOrNull(boot.device)},
            {"failures", boot.evidence.failureCount()},
            {"kernel", textOrNull(boot.evidence.releaseText())},
            {"first_line", lineOrNull(boot.evidence.firstLine)}};
}

nlohmann::ordered_json findingJson(const Finding& finding) {
    constexpr std::array severities{"failure", "warning", "note"};
    const QuotedLine first = finding.evidence.empty() ? QuotedLine{} : finding.evidence.front();
    auto more = nlohmann::ordered_json::array();
    for (std::size_t index = 1; index < finding.evidence.size(); ++index) {
        more.push_back({{"line", lineOrNull(finding.evidence[index].number)},
                        {"evidence", finding.evidence[index].text}});
    }
    return {{"kind", finding.kind},
            {"severity", severities.at(static_cast<std::size_t>(finding.severity))},
            {"title", finding.title},
            {"detail", finding.detail},
            {"line", lineOrNull(first.number)},
            {"evidence", textOrNull(first.text)},
            {"more_evidence", more},
            {"advice", finding.advice}};
}

std::string largerPoolInWords(const BootDiagnosis& boot) {
    if (!boot.largerPoolHelps) {
        return boot.cause == Cause::FullUnknown ? "the log cannot say" : "";
    }
    if (!*boot.largerPoolHelps) {
        return "no";
    }
    if (boot.suggestedOption.empty()) {
        return "yes, but none fits";
    }
    return (boot.suspectsLeak() ? "for a while: " : "yes: ") + boot.suggestedOption;
}

std::string findingText(const Finding& finding) {
    const auto paragraph = [](const std::string& text) {
        return "  " + wrapped(text, textWidth - 2, "  ") + '\n';
    };
    std::string text = wrapped(finding.title, textWidth) + '\n' + paragraph(finding.detail);
    text += finding.evidence.empty() ? "" : "\n";
    for (const QuotedLine& line : finding.evidence) {
        text += fmt::format("    {}{}\n", line.number > 0 ? fmt::format("line {}: ", line.number) : "",
                            line.text);
    }
    return text + '\n' + paragraph("What to do: " + finding.advice);
}

} // namespace

TextRows diagnosisFigures(const Diagnosis& diagnosis) {
    const BootDiagnosis& boot = diagnosis.verdict();
    TextRows rows{{"cause", std::string(nameOf(boot.cause))}};
    const auto add = [&rows](const char* label, const std::string& value) {
        if (!value.empty()) {
            rows.push_back({label, value});
        }
    };
    if (diagnosis.boots.size() > 1) {
        add("boot", fmt::format("{} of {}, from line {}", diagnosis.chosen + 1, diagnosis.boots.size(),
                                boot.evidence.firstLine));
    }
    add("kernel", boot.evidence.releaseText());
    add("device", boot.device);
    if (boot.poolSlots) {
        add("pool", boot.poolSlots == 0
                        ? "none"
                        : poolInWords(*boot.poolSlots) + (boot.poolIsInferred ? ", inferred" : ""));
    }
    add("in use at first failure", boot.usedSlots ? formatCountOf(*boot.usedSlots, "slot") : "");
    add("largest failed request", boot.largestRequest ? formatBytes(*boot.largestRequest) : "");
    add("failures", boot.evidence.failureCount() > 0 ? formatCount(boot.evidence.failureCount()) : "");
    add("a larger pool helps", largerPoolInWords(boot));
    return rows;
}

std::string diagnosisText(const Diagnosis& diagnosis) {
    std::string text = textTable(diagnosisFigures(diagnosis), 2);
    for (const Finding& finding : diagnosis.findings()) {
        text += '\n' + findingText(finding);
    }
    return text;
}

nlohmann::ordered_json toJson(const Diagnosis& diagnosis) {
    nlohmann::ordered_json json = bootDiagnosisJson(diagnosis.verdict());
    for (const Finding& finding : diagnosis.findings()) {
        json["findings"].push_back(findingJson(finding));
    }
    json["boot"] = diagnosis.chosen + 1;
    for (const BootDiagnosis& boot : diagnosis.boots) {
        json["boots"].push_back(bootDiagnosisJson(boot));
    }
    return json;
}

} // namespace bouncescope
