#pragma once

#include "core/run/result/request.h"
#include "core/run/scenario/scenario.h"

#include <array>
#include <variant>

namespace bouncescope {

/// The data path's phases, as a lesson and `--phase` name them.
inline constexpr std::array<std::string_view, 6> lessonPhases{"allocate", "copy-in",  "kick",
                                                              "host",     "copy-out", "free"};

/// How far a step's statements can be trusted.
enum class Standing { Known, Inferred, Fitted, Assumed, Predicted };

/// "known"
std::string_view nameOf(Standing standing);
/// "from the kernel's source and history, or measured on a real machine"
std::string_view meaningOf(Standing standing);

/// A piece of a lesson file that knows where it stands, for errors that only a run can reveal.
struct LessonText {
    std::string text;
    std::size_t firstLine = 0;
    std::size_t lastLine = 0;

    [[nodiscard]] std::size_t lineAt(std::size_t offset) const;
};

/// A setting that a seed picks from a list.
struct Variation {
    std::string key;
    std::vector<std::string> values; ///< the first is used without a seed
};

/// An experiment that steps show, and that placeholders and claims name.
struct LessonRun {
    std::string name;
    std::size_t line = 0;
    std::variant<Scenario, std::size_t> from; ///< a scenario, or the index of an earlier run
    std::vector<Assignment> set;
    std::vector<Variation> vary;
};

/// What the window shows.
struct LessonScene {
    enum class Moment { End, Failure, Fullest };

    std::size_t run = 0;
    std::optional<std::size_t> against; ///< drawn behind it, as A
    std::string chart = "latency";      ///< one of `--chart`'s charts, or "log"
    std::optional<RequestId> request;   ///< for the data path; it takes the place of `at`
    std::size_t phase = 3;              ///< of that request, in `lessonPhases`
    Moment at = Moment::End;
    Nanoseconds play{}; ///< how long the run, or the request, plays on the screen before it stops there

    bool operator==(const LessonScene&) const = default;
};

struct LessonChoice {
    LessonText text;
    LessonText when; ///< the claim that makes it the right one
};

struct LessonStep {
    std::size_t line = 0;
    LessonText title;
    LessonText text;
    LessonText board;
    LessonText question;
    std::vector<LessonChoice> choices;
    LessonText ask;
    LessonText result;
    std::vector<LessonText> claims;
    std::vector<Standing> standings;
    std::vector<std::string> panels;
    std::string highlight;
    LessonScene scene;
    std::optional<LessonScene> then;
};

/// A lesson as it was written. resolveLesson() runs it.
struct Lesson {
    std::string fileName;
    std::string title;
    std::string summary;
    std::vector<LessonRun> runs;
    std::vector<LessonStep> steps;
};

/// Each run's scenario. A seed picks the values that vary, and starts the jitter. Throws InputError.
std::vector<Scenario> scenariosOf(const Lesson& lesson, std::optional<std::uint64_t> seed);

} // namespace bouncescope
