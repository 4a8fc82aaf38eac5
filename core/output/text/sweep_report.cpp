#include "core/base/text.h"
#include "core/output/text/analysis_reports.h"
#include "core/output/text/run_json.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {

std::string sweepText(const Sweep& sweep, const SummaryFigure& figure) {
    const SweepAxis& first = sweep.axes.front();
    TextRows rows;
    if (sweep.axes.size() == 1) {
        rows.push_back({first.title, std::string(figure.label), "Failed mappings", "Bound by"});
        for (std::size_t column = 0; column < first.values.size(); ++column) {
            const Summary& summary = sweep.at(column, 0).summary;
            rows.push_back({first.values[column].label, figure.text(summary),
                            findSummaryFigure("failed_mappings").text(summary),
                            std::string(nameOf(summary.boundBy))});
        }
    } else {
        auto& heading = rows.emplace_back(1, sweep.axes[1].title);
        std::ranges::transform(first.values, std::back_inserter(heading), &SweepValue::label);
        for (std::size_t row = 0; row < sweep.rowCount(); ++row) {
            rows.push_back({sweep.axes[1].values[row].label});
            for (std::size_t column = 0; column < first.values.size(); ++column) {
                rows.back().push_back(figure.text(sweep.at(column, row).summary));
            }
        }
    }
    return fmt::format("{}\n{} by {}\n\n{}\n{}\n", wrapped(sweep.base.title, textWidth), figure.label,
                       first.title, narrowTable(rows), wrapped(sweep.basisText(), textWidth));
}

std::string sweepCsv(const Sweep& sweep) {
    std::string text;
    for (const Assignment& assignment : sweep.points.front().set) {
        text += csvField(assignment.key) + ',';
    }
    for (const SummaryFigure& figure : summaryFigures()) {
        text += fmt::format("{},", figure.name);
    }
    text += "bound_by,basis\n";
    for (const SweepPoint& point : sweep.points) {
        for (const Assignment& assignment : point.set) {
            text += csvField(assignment.value) + ',';
        }
        for (const SummaryFigure& figure : summaryFigures()) {
            text += (figure.unit == FigureUnit::Route ? figure.text(point.summary)
                                                      : std::to_string(figure.of(point.summary))) +
                    ',';
        }
        text += fmt::format("{},{}\n", nameOf(point.summary.boundBy), nameOf(point.summary.basis));
    }
    return text;
}

nlohmann::ordered_json toJson(const Sweep& sweep) {
    auto points = nlohmann::ordered_json::array();
    for (const SweepPoint& point : sweep.points) {
        nlohmann::ordered_json set;
        for (const Assignment& assignment : point.set) {
            set[assignment.key] = assignment.value;
        }
        points.push_back({{"set", set}, {"run", toJson(point.summary)}});
    }
    return {{"points", points}};
}

} // namespace bouncescope
