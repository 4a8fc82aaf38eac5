#include "app/command.h"
#include "app/output.h"
#include "core/base/error.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <map>
#include <sstream>

namespace {

using namespace bouncescope;

constexpr int couldNotFinish = 1;
constexpr int badInput = 2;

void setUpLogging() {
    spdlog::set_default_logger(spdlog::stderr_color_mt("bouncescope"));
    spdlog::set_pattern("bouncescope: %^%l%$: %v");
    spdlog::set_level(spdlog::level::warn);
}

void addVerbosity(CLI::App& command) {
    command.add_flag_function(
        "-v,--verbose",
        [](std::int64_t count) { spdlog::set_level(count > 1 ? spdlog::level::debug : spdlog::level::info); },
        "Log to standard error; twice for more");
}

int dispatch(int argc, char** argv) {
    CLI::App program(
        "Makes Linux's DMA bounce buffering (swiotlb) visible. With no subcommand it opens the window.",
        "bouncescope");
    program.set_version_flag("--version", "bouncescope " BOUNCESCOPE_VERSION);
    program.require_subcommand(0, 1);
    std::map<const CLI::App*, CommandAction> actions;
    for (const Command& command : registeredCommands()) {
        CLI::App* parser =
            *command.name == '\0' ? &program : program.add_subcommand(command.name, command.summary);
        actions[parser] = command.define(*parser);
        addVerbosity(*parser);
    }
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        const int status = program.exit(request, text);
        printResult(text.str());
        return status;
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }
    if (program.get_subcommands().empty()) {
        return actions.at(&program)();
    }
    // The window's options would be dropped without a word.
    for (const CLI::Option* option : program.get_options()) {
        if (option->count() > 0 && !option->check_lname("verbose")) {
            throw InputError(option->get_name() + " must come after the subcommand; see --help");
        }
    }
    return actions.at(program.get_subcommands().front())();
}

} // namespace

int main(int argc, char** argv) {
    // A closed pipe or a file size limit then shows as a failed write, which gets a message.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        setUpLogging();
        return dispatch(argc, argv);
    } catch (const InputError& error) {
        spdlog::error("{}", error.what());
        return badInput;
    } catch (const std::exception& error) {
        spdlog::error("{}", error.what());
        return couldNotFinish;
    }
}
