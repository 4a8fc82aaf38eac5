#pragma once

#include "app/manual/command_description.h"

#include <span>

namespace bouncescope {

struct Completion {
    struct Candidate {
        std::string word;
        std::string help;
    };

    std::vector<Candidate> candidates;
    bool takesFiles = false;
};

/// What the last of `words` may become. They are the arguments typed so far, without the program's name.
/// The first of `commands` is the window.
Completion completeWord(std::span<const CommandDescription> commands, std::span<const std::string> words);

} // namespace bouncescope
