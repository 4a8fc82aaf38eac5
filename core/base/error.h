#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace bouncescope {

/// Something that the user gave is wrong (exit status 2). `what()` reads "file:line: cause".
/// Any other exception means that the program could not finish (exit status 1).
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : std::runtime_error(cause) {}

    /// A line of 0 speaks of the whole file.
    InputError(const std::string& file, std::size_t line, const std::string& cause)
        : std::runtime_error(file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause) {}
};

} // namespace bouncescope
