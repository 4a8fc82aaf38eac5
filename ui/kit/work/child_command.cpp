#include "ui/kit/work/child_command.h"

#include "core/base/child_process.h"
#include "core/base/parse.h"
#include "core/base/text.h"

namespace bouncescope {
namespace {

/// The lines that it logged at this level.
std::string loggedLines(std::string_view messages, const std::string& level) {
    const std::string prefix = "bouncescope: " + level + ": ";
    std::string lines;
    for (const std::string_view line : split(messages, '\n')) {
        if (line.starts_with(prefix)) {
            lines.append(lines.empty() ? "" : "\n").append(line.substr(prefix.size()));
        }
    }
    return lines;
}

} // namespace

std::string ChildCommand::run(const Progress& progress) const {
    std::string printed;
    double fraction = 0;
    const auto readPercentages = [&](std::string_view bytes) {
        printed += bytes;
        for (auto end = printed.find('\n'); end != std::string::npos; end = printed.find('\n')) {
            fraction = static_cast<double>(tryCount(printed.substr(0, end)).value_or(0)) / 100;
            printed.erase(0, end + 1);
        }
    };
    ChildProcess child({.program = program,
                        .arguments = arguments,
                        .sharedDescriptors = sharedDescriptors,
                        .onOutput = readPercentages,
                        .whileWaiting = [&] { reportProgress(progress, fraction); },
                        .stopSignal = SIGTERM});
    try {
        if (!child.finish()) {
            const std::string error = loggedLines(child.messages(), "error");
            throw std::runtime_error(error.empty() ? "the export stopped unexpectedly" : error);
        }
    } catch (const Cancelled&) {
        if (!child.stop()) {
            throw;
        }
    }
    return loggedLines(child.messages(), "warning");
}

} // namespace bouncescope
