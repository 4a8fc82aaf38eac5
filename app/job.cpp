#include "app/job.h"

#include "app/terminal.h"
#include "core/base/error.h"
#include "core/base/known_inputs.h"
#include "core/base/text.h"

#include <unistd.h>

namespace bouncescope {

Job::Job(const CLI::App& command) : command_(command) {
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_positional() || option->get_type_name().starts_with("SCENARIO")) {
            for (const std::string& name : option->results()) {
                noteInput(name);
                readsKeyboard_ = readsKeyboard_ || (name == "-" && ::isatty(STDIN_FILENO) == 1);
            }
        }
    }
}

OutputFile* Job::output(const std::string& option) {
    const auto& names = command_.get_option(option)->results();
    if (names.empty() || names.back().empty()) {
        return nullptr;
    }
    if (const CLI::Option* json = command_.get_option_no_throw("--json");
        names.back() == "-" && json != nullptr && json->as<bool>()) {
        throw InputError("--json and " + option + " - cannot share standard output");
    }
    return &outputs_.add(names.back());
}

Progress Job::step(std::string activity) {
    line_.reset();
    // The line would run into what is typed.
    return lineEraser().empty() || readsKeyboard_ ? Progress{}
                                                  : line_.emplace(std::move(activity)).callback();
}

Progress Job::writing() {
    line_.reset();
    // The line would run into the file's rows, on the screen or in a pager.
    return outputs_.writesToStandardOutput() ? Progress{} : step("writing");
}

void Job::print(std::string_view text) {
    finish();
    if (!outputs_.writesToStandardOutput()) {
        printText(text);
    }
}

void Job::printJson(const nlohmann::ordered_json& json) {
    print(withControlsEscaped(json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace)) + '\n');
}

void Job::finish() {
    line_.reset();
    outputs_.flush();
}

CLI::Option* addOutputOption(CLI::App& command, const std::string& names, const std::string& help) {
    return command.add_option(names)->description(help)->type_name("FILE");
}

} // namespace bouncescope
