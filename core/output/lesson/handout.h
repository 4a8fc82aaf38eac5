#pragma once

#include "core/output/lesson/resolved_lesson.h"

#include <functional>

namespace bouncescope {

enum class HandoutKind {
    Handout,   ///< everything, with the answers in place
    Worksheet, ///< room to write instead of the answers
    Answers,   ///< to the worksheet
};

struct HandoutFigure {
    std::string name; ///< as `--chart` has it
    ResolvedScene scene;
};

/// A piece that a page break should not cut.
struct HandoutPart {
    enum class Look { Text, Question, Answer, WritingRoom, Figure };

    Look look = Look::Text;
    std::string html; ///< which both a browser and Qt's rich text show
    HandoutFigure figure;
    bool staysWithNext = false;
};

/// A lesson laid out for a reader who does not have the program.
struct Handout {
    std::string title; ///< plain text, with the kind and the seed
    std::vector<HandoutPart> parts;
};

Handout handoutOf(const ResolvedLesson& lesson, HandoutKind kind);

/// A page that needs no other file. `draw` gives a figure as an `<svg>` element.
std::string handoutPage(const Handout& handout, const std::function<std::string(const HandoutFigure&)>& draw);

} // namespace bouncescope
