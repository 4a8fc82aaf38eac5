#include "core/output/text/study_report.h"

#include "core/base/text.h"
#include "core/output/text/text_table.h"

#include <fmt/format.h>

namespace bouncescope {
namespace {

constexpr std::size_t studyTextWidth = 120;

std::string_view nameOf(StudyRow::Use use) {
    constexpr std::array names{"fitted", "predicted", "direction only"};
    return names.at(static_cast<std::size_t>(use));
}

std::string markdownTable(TextRows rows) {
    rows.insert(rows.begin() + 1, std::vector<std::string>(rows.front().size(), "---"));
    for (auto& row : rows) {
        for (std::string& cell : row) {
            cell.insert(0, "| ");
        }
        row.emplace_back("|");
    }
    return textTable(rows, rows.front().size());
}

std::string studyTable(const Study& study) {
    const bool hasLosses = study.meanLossError().has_value();
    TextRows rows{{"experiment", "published", "model", "error", "use"}};
    if (hasLosses) {
        rows.front().insert(rows.front().end(), {"published loss", "model's loss"});
    }
    for (const StudyRow& row : study.rows) {
        // Adding zero turns a rounded -0 into 0.
        const auto tenths = [](double value) { return std::round(value * 10) / 10 + 0.0; };
        auto& cells = rows.emplace_back(std::vector{
            row.name, fmt::format("{} {}", row.published, row.unit), fmt::format("{:.4g}", row.simulated),
            fmt::format("{:+.1f}%", tenths(row.errorPercent())),
            row.fitted.empty() ? std::string(nameOf(row.use)) : "fitted: " + row.fitted});
        if (hasLosses) {
            cells.push_back(row.loss ? fmt::format("{:.1f}%", tenths(row.loss->published)) : "");
            cells.push_back(row.loss ? fmt::format("{:.1f}%", tenths(row.loss->simulated)) : "");
        }
    }
    return markdownTable(std::move(rows));
}

std::string bullet(const std::string& text) {
    return wrapped("- " + text, studyTextWidth, "  ") + '\n';
}

} // namespace

std::string studiesText(const std::vector<Study>& studies) {
    std::string text;
    for (const Study& study : studies) {
        text += fmt::format("{}### {}\n\n{}\n\n{}\n", text.empty() ? "" : "\n", study.title,
                            wrapped(study.source, studyTextWidth), studyTable(study));
        if (const auto error = study.meanLossError()) {
            text += bullet(
                fmt::format("The predicted loss is off by {:.1f} percentage points on average.", *error));
        }
        for (const StudyRow& row : study.rows) {
            text += row.remark.empty() ? "" : bullet(fmt::format("**{}:** {}", row.name, row.remark));
        }
        for (const std::string& assumption : study.assumptions) {
            text += bullet(assumption);
        }
    }
    return text;
}

nlohmann::ordered_json toJson(const std::vector<Study>& studies) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const Study& study : studies) {
        Json rows = Json::array();
        for (const StudyRow& row : study.rows) {
            rows.push_back({{"name", row.name},
                            {"unit", row.unit},
                            {"use", nameOf(row.use)},
                            {"fitted", row.fitted.empty() ? Json() : Json(row.fitted)},
                            {"published", row.published},
                            {"simulated", row.simulated},
                            {"error_percent", row.errorPercent()},
                            {"published_loss_percent", row.loss ? Json(row.loss->published) : Json()},
                            {"simulated_loss_percent", row.loss ? Json(row.loss->simulated) : Json()}});
        }
        const auto error = study.meanLossError();
        list.push_back({{"name", study.name},
                        {"source", study.source},
                        {"assumptions", study.assumptions},
                        {"mean_loss_error_points", error ? Json(*error) : Json()},
                        {"rows", rows}});
    }
    return {{"studies", list}};
}

} // namespace bouncescope
