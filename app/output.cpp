#include "app/output.h"

#include "core/base/error.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace bouncescope {
namespace {

std::atomic<bool> interrupted = false;

void noteInterrupt(int signal) {
    interrupted = true;
    // A second one is for work that does not look at its progress.
    std::signal(signal, SIG_DFL);
}

} // namespace

void printResult(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::runtime_error("cannot write to standard output: " +
                                 std::generic_category().message(errno));
    }
}

void printJson(const nlohmann::ordered_json& json) {
    printResult(json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

void checkSideOutput(std::string_view option, const std::string& output, const std::string& input,
                     bool printsJson) {
    if (std::error_code missing; std::filesystem::equivalent(input, output, missing)) {
        throw InputError(input, 0, fmt::format("{} would write over this input", option));
    }
    if (printsJson && output == "-") {
        throw InputError(fmt::format("--json and {} - cannot share standard output", option));
    }
}

ConsoleProgress::ConsoleProgress(std::string activity) : activity_(std::move(activity)) {
    std::signal(SIGINT, noteInterrupt);
    std::signal(SIGTERM, noteInterrupt);
}

ConsoleProgress::~ConsoleProgress() {
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
    if (shownPercent_ > 0) {
        std::fputs("\r\033[K", stderr);
    }
}

Progress ConsoleProgress::callback() {
    return [this, visible = ::isatty(STDERR_FILENO) == 1](double fraction) {
        if (const int percent = static_cast<int>(fraction * 100); visible && percent > shownPercent_) {
            shownPercent_ = percent;
            std::fputs(fmt::format("\r{} {}%", activity_, percent).c_str(), stderr);
        }
        return !interrupted;
    };
}

} // namespace bouncescope
