#pragma once

#include <string>
#include <vector>

namespace bouncescope {

struct OptionDescription {
    std::vector<std::string> names; ///< with their dashes; none for a positional argument
    std::string value;              ///< such as "FILE"; empty for a flag
    std::string help;
    std::vector<std::string> choices;
    bool required = false;
    bool repeats = false; ///< a positional argument that takes all the rest

    bool operator==(const OptionDescription&) const = default;
};

/// What the manual and the shells' completion know of a command. It is read from the real parser.
struct CommandDescription {
    std::string name; ///< empty for the window
    std::string summary;
    std::vector<OptionDescription> options;
};

} // namespace bouncescope
