#include "app/command.h"
#include "app/interrupt_watch.h"
#include "app/terminal.h"
#include "core/base/error.h"
#include "core/sources/trace/dat_helper.h"

#include <spdlog/spdlog.h>

#include <map>
#include <sstream>

namespace {

using namespace bouncescope;

constexpr int couldNotFinish = 1;
constexpr int badInput = 2;

void addVerbosity(CLI::App& command) {
    command.add_flag_function(
        "-v,--verbose",
        [](std::int64_t count) { spdlog::set_level(count > 1 ? spdlog::level::debug : spdlog::level::info); },
        "Log to standard error; twice for more");
}

/// Until the commit, a failure or Ctrl+C changes no file. So the exit status tells which files are there.
int runSubcommand(const CLI::App& command, const CommandAction& action) {
    std::optional<InterruptWatch> interrupts(std::in_place);
    Job job(command);
    const int status = action(job);
    job.finish();
    interrupts.reset();
    for (const std::filesystem::path& file : job.outputs().commit()) {
        spdlog::info("wrote {}", file.string());
    }
    return status;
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
        printText(text.str());
        return status;
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }
    if (program.get_subcommands().empty()) {
        Job job(program);
        return actions.at(&program)(job);
    }
    // The window's options would be dropped without a word.
    for (const CLI::Option* option : program.get_options()) {
        if (option->count() > 0 && !option->check_lname("verbose")) {
            throw InputError(option->get_name() + " must come after the subcommand; see --help");
        }
    }
    const CLI::App* command = program.get_subcommands().front();
    return runSubcommand(*command, actions.at(command));
}

} // namespace

int main(int argc, char** argv) {
    actAsDatHelperIfAsked(argc, argv);
    try {
        setUpStandardStreams();
        return dispatch(argc, argv);
    } catch (const InputError& error) {
        spdlog::error("{}", error.what());
        return badInput;
    } catch (const std::exception& error) {
        spdlog::error("{}", error.what());
        return couldNotFinish;
    }
}
