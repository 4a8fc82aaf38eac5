#include "tests/support/table.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "tests/support/suite.h"

namespace bouncescope::test {

std::vector<TableRow> readFixtureTable(const std::string& relative) {
    InputFile file(fixturePath(relative), 1_MiB);
    const std::string header(file.nextLine().value());
    const auto names = split(header, '\t');
    std::vector<TableRow> rows;
    while (const auto line = file.nextLine()) {
        const auto fields = split(*line, '\t');
        TableRow& row = rows.emplace_back();
        for (std::size_t column = 0; column < names.size(); ++column) {
            row[std::string(names[column])] = fields.at(column);
        }
    }
    return rows;
}

Scenario scenarioWith(const std::string& name, const std::vector<std::string>& settings) {
    Scenario scenario = name.empty() ? Scenario{} : loadScenario(name);
    for (const std::string& setting : settings) {
        applySetting(scenario, parseAssignment(setting));
    }
    return scenario;
}

} // namespace bouncescope::test
