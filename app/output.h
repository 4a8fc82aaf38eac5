#pragma once

#include "core/base/progress.h"

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace bouncescope {

/// Writes a result to standard output. Throws if that is closed or full.
void printResult(std::string_view text);
void printJson(const nlohmann::ordered_json& json);

/// Throws InputError if the file that `option` names is the input, or is "-" while JSON goes there too.
void checkSideOutput(std::string_view option, const std::string& output, const std::string& input,
                     bool printsJson);

/// Shows a percentage on standard error if that is a terminal. While one exists, Ctrl+C cancels the
/// work instead of killing the program, so that no draft file is left behind.
class ConsoleProgress {
public:
    explicit ConsoleProgress(std::string activity);
    ~ConsoleProgress();
    ConsoleProgress(const ConsoleProgress&) = delete;
    ConsoleProgress& operator=(const ConsoleProgress&) = delete;

    /// For one thread at a time.
    [[nodiscard]] Progress callback();

private:
    std::string activity_;
    int shownPercent_ = 0;
};

} // namespace bouncescope
