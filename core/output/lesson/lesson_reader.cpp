#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/output/chart/run_charts.h"
#include "core/output/lesson/lesson_file.h"
#include "core/output/lesson/lesson_table.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

using Words = std::vector<std::string>;
using ScenarioFolder = std::optional<std::filesystem::path>;

constexpr Nanoseconds longestPlay = std::chrono::seconds{60};

Words lessonPanels() {
    return {"boot", "path", "slots", "charts", "requests", "inspector"};
}

Words runNamesOf(const Lesson& lesson) {
    Words names;
    std::ranges::transform(lesson.runs, std::back_inserter(names), &LessonRun::name);
    return names;
}

std::variant<Scenario, std::size_t> originOf(const std::string& from, const Lesson& lesson,
                                             const ScenarioFolder& folder) {
    Words known = runNamesOf(lesson);
    if (const auto found = std::ranges::find(known, from); found != known.end()) {
        return static_cast<std::size_t>(found - known.begin());
    }
    if (findResource("scenarios/" + from + ".toml")) {
        return loadScenario(from);
    }
    if (folder && from.ends_with(".toml")) {
        return loadScenario((*folder / from).string());
    }
    std::ranges::copy(builtInScenarioNames(), std::back_inserter(known));
    throw InputError(fmt::format("{} is not an earlier run, a built-in scenario or a .toml file{}",
                                 inQuotes(from), suggestion(from, known)));
}

std::vector<TomlInput::Entry> settingsUnder(const TomlInput& input, const LessonTable& run,
                                            std::string_view key) {
    const toml::node* node = run.find(key);
    if (node != nullptr && !node->is_table()) {
        input.fail(*node, fmt::format("{0} must be a table of settings, as in {0}.machine.cpus = ...", key));
    }
    return node != nullptr ? input.entries(*node->as_table()) : std::vector<TomlInput::Entry>{};
}

LessonRun readRun(const TomlInput& input, const toml::table& node, const Lesson& lesson,
                  const ScenarioFolder& folder) {
    const LessonTable table(input, node, "a run", {"name", "from", "set", "vary"});
    LessonRun run{table.requiredText("name").text, table.line(), Scenario{}, {}, {}};
    const auto isPlain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_'; };
    if (run.name.front() < 'a' || !std::ranges::all_of(run.name, isPlain)) {
        input.fail(*table.find("name"),
                   "a run's name starts with a letter, and has only a to z, digits and _");
    }
    if (std::ranges::find(lesson.runs, run.name, &LessonRun::name) != lesson.runs.end()) {
        input.fail(*table.find("name"), "there is already a run named " + inQuotes(run.name));
    }
    if (const toml::node* from = table.find("from")) {
        const std::string origin = table.text("from").text;
        run.from = table.at(*from, [&] { return originOf(origin, lesson, folder); });
    }
    const auto* parent = std::get_if<std::size_t>(&run.from);
    Scenario tried = parent != nullptr ? scenariosOf(lesson, {}).at(*parent) : std::get<Scenario>(run.from);
    const auto tryValue = [&](const TomlInput::Entry& entry) {
        Assignment assignment = input.assignmentOf(entry);
        table.at(*entry.node, [&] { applySetting(tried, assignment); });
        return assignment;
    };
    std::ranges::transform(settingsUnder(input, table, "set"), std::back_inserter(run.set), tryValue);
    for (const auto& [key, values] : settingsUnder(input, table, "vary")) {
        Variation& variation = run.vary.emplace_back(Variation{key, {}});
        for (const toml::node* value : elementsOf(input, *values, key)) {
            variation.values.push_back(tryValue({key, value}).value);
        }
        if (variation.values.empty()) {
            input.fail(*values, inQuotes(key) + " needs at least one value to vary over");
        }
    }
    return run;
}

void readScene(const TomlInput& input, const LessonTable& table, const Lesson& lesson, LessonScene& scene) {
    const auto read = [&](std::string_view key, const Words& words) {
        const toml::node* node = table.find(key);
        return node != nullptr ? std::optional{table.wordOf(*node, key, words)} : std::nullopt;
    };
    Words charts{"log"};
    for (const RunChart chart : allRunCharts) {
        charts.emplace_back(nameOf(chart));
    }
    scene.run = read("run", runNamesOf(lesson)).value_or(scene.run);
    scene.phase = read("phase", {lessonPhases.begin(), lessonPhases.end()}).value_or(scene.phase);
    if (const auto against = read("against", runNamesOf(lesson))) {
        scene.against = against;
    }
    if (const auto chart = read("chart", charts)) {
        scene.chart = charts[*chart];
    }
    if (const auto moment = read("at", {"end", "failure", "fullest"})) {
        scene.at = static_cast<LessonScene::Moment>(*moment);
        scene.request.reset();
    }
    if (const toml::node* request = table.find("request")) {
        if (!request->is_integer() || request->as_integer()->get() < 1) {
            input.fail(*request, "request must be a request's number, from 1");
        }
        scene.request = request->as_integer()->get();
    }
    if (const toml::node* play = table.find("play")) {
        const std::string time = table.text("play").text;
        scene.play = table.at(*play, [&] { return parseTime(time); });
        if (scene.play > longestPlay) {
            input.fail(*play, "play may last at most " + formatTime(longestPlay));
        }
    }
    if (table.find("phase") != nullptr && !scene.request) {
        input.fail(*table.find("phase"), "a phase needs request = NUMBER");
    }
}

void readScenes(const TomlInput& input, const LessonTable& table, const Lesson& lesson, LessonStep& step) {
    const Words keys{"run", "against", "chart", "request", "phase", "at", "play"};
    if (!lesson.steps.empty()) {
        const LessonStep& before = lesson.steps.back();
        step.scene.run = before.then.value_or(before.scene).run;
    }
    if (const toml::node* show = table.find("show")) {
        readScene(input, {input, *show, "show", keys}, lesson, step.scene);
    }
    if (const toml::node* then = table.find("then")) {
        step.then = step.scene;
        step.then->play = {};
        readScene(input, {input, *then, "then", keys}, lesson, *step.then);
    }
    if (step.ask.text.empty()) {
        return;
    }
    const LessonScene after = step.then.value_or(step.scene);
    const LessonRun& run = lesson.runs[after.run];
    const auto* parent = std::get_if<std::size_t>(&run.from);
    const bool isOneEdit =
        parent != nullptr && *parent == step.scene.run && run.set.size() + run.vary.size() == 1;
    if (after.run != step.scene.run ? !isOneEdit
                                    : after.phase == step.scene.phase && after.chart == step.scene.chart) {
        input.fail(*table.find("ask"),
                   "ask needs a then that the learner can bring about: another phase, "
                   "another chart, or a run that is from the one shown and sets one thing");
    }
}

void readPanels(const TomlInput& input, const LessonTable& table, LessonStep& step) {
    const Words panels = lessonPanels();
    for (const toml::node* panel : table.list("panels")) {
        step.panels.push_back(panels[table.wordOf(*panel, "a panel", panels)]);
    }
    step.highlight = table.text("highlight").text;
    std::string needed = step.highlight;
    if (step.highlight.find('.') != std::string::npos) {
        table.at(*table.find("highlight"), [&] { return findSetting(step.highlight).key; });
        needed = "boot";
    } else if (step.highlight == "verdict") {
        needed = "boot";
    } else if (step.highlight == "board" && !step.board.text.empty()) {
        needed.clear();
    } else if (!needed.empty() && std::ranges::find(panels, needed) == panels.end()) {
        input.fail(
            *table.find("highlight"),
            fmt::format("highlight cannot be {}; name a panel, a setting, verdict, or the step's board{}",
                        inQuotes(needed), suggestion(needed, panels)));
    }
    if (!needed.empty() && std::ranges::find(step.panels, needed) == step.panels.end()) {
        step.panels.push_back(needed);
    }
    if (step.panels.empty() && step.board.text.empty()) {
        table.fail("a step needs something to show: panels, a highlight or a board");
    }
}

LessonStep readStep(const TomlInput& input, const toml::table& node, const Lesson& lesson) {
    const LessonTable table(input, node, "a step",
                            {"title", "text", "board", "standing", "panels", "highlight", "show", "question",
                             "choices", "ask", "then", "result", "claims"});
    LessonStep step;
    step.line = table.line();
    step.title = table.requiredText("title");
    step.text = table.requiredText("text");
    step.board = table.text("board");
    step.ask = table.text("ask");
    for (const toml::node* element : table.list("choices")) {
        const LessonTable choice(input, *element, "a choice", {"text", "when"});
        step.choices.push_back({choice.requiredText("text"), choice.requiredText("when")});
    }
    if (step.choices.size() == 1) {
        input.fail(*table.find("choices"), "a prediction needs at least two choices");
    }
    step.question = step.choices.empty() ? table.text("question") : table.requiredText("question");
    const bool needsAnswer = step.choices.empty() && !step.question.text.empty();
    step.result = needsAnswer ? table.requiredText("result") : table.text("result");
    for (const toml::node* claim : table.list("claims")) {
        step.claims.push_back(table.textOf(*claim, "a claim"));
    }
    Words standings;
    for (int each = 0; each <= static_cast<int>(Standing::Predicted); ++each) {
        standings.emplace_back(nameOf(static_cast<Standing>(each)));
    }
    for (const toml::node* word : table.list("standing")) {
        step.standings.push_back(static_cast<Standing>(table.wordOf(*word, "standing", standings)));
    }
    readScenes(input, table, lesson, step);
    readPanels(input, table, step);
    return step;
}

} // namespace

Lesson parseLesson(std::string_view toml, const std::string& fileName, const ScenarioFolder& folder) {
    if (toml.size() > largestLessonFile.count()) {
        throw InputError(fileName, 0, "a lesson may have at most " + formatBytes(largestLessonFile));
    }
    const TomlInput input(toml, fileName);
    input.checkFormat(lessonFormat);
    const LessonTable root(input, input.root(), "a lesson", {"format", "title", "summary", "run", "step"});
    Lesson lesson{fileName, root.requiredText("title").text, root.text("summary").text, {}, {}};
    for (const toml::table* run : input.tables(input.root(), "run", mostLessonRuns)) {
        lesson.runs.push_back(readRun(input, *run, lesson, folder));
    }
    const auto steps = input.tables(input.root(), "step", mostLessonSteps);
    if (lesson.runs.empty() || steps.empty()) {
        root.fail("a lesson needs at least one [[run]] and one [[step]]");
    }
    for (const toml::table* step : steps) {
        lesson.steps.push_back(readStep(input, *step, lesson));
    }
    return lesson;
}

} // namespace bouncescope
