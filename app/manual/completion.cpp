#include "app/manual/completion.h"

#include "core/output/lesson/lesson_file.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/setting_keys.h"
#include "core/run/scenario/settings.h"
#include "core/sources/trace/trace_file.h"

#include <algorithm>

namespace bouncescope {
namespace {

const OptionDescription* optionNamed(const CommandDescription& command, std::string_view name) {
    const auto found = std::ranges::find_if(command.options, [name](const OptionDescription& option) {
        return std::ranges::find(option.names, name) != option.names.end();
    });
    return found == command.options.end() ? nullptr : &*found;
}

void offerWords(Completion& completion, const std::vector<std::string>& words,
                const std::string& prefix = "") {
    for (const std::string& word : words) {
        completion.candidates.push_back({prefix + word, ""});
    }
}

void offerSettingValues(Completion& completion, std::string_view key, const std::string& prefix) {
    const auto setting = std::ranges::find(allSettings(), key, &Setting::key);
    if (setting == allSettings().end()) {
        return;
    }
    offerWords(completion, setting->choices, prefix);
    if (setting->type == SettingType::Boolean) {
        offerWords(completion, {"true", "false"}, prefix);
    }
    if (setting->allowsAuto) {
        offerWords(completion, {"auto"}, prefix);
    }
}

/// An option's value is known by the name that its help gives it.
void offerValues(Completion& completion, const OptionDescription& option, const std::string& typed) {
    const auto takes = [&option](std::string_view kind) {
        return option.value.find(kind) != std::string::npos;
    };
    offerWords(completion, option.choices);
    if (const std::size_t equals = typed.find('='); takes("KEY=") && equals != std::string::npos) {
        offerSettingValues(completion, typed.substr(0, equals), typed.substr(0, equals + 1));
    } else if (takes("KEY=")) {
        for (const Setting& setting : allSettings()) {
            completion.candidates.push_back({setting.key + '=', setting.help});
        }
    } else if (option.value == "VALUE" && !option.names.empty()) {
        offerSettingValues(completion, keys::machinePrefix + option.names.back().substr(2), "");
    }
    if (takes("SCENARIO")) {
        for (const std::string& name : builtInScenarioNames()) {
            completion.candidates.push_back({name, loadScenario(name).title});
        }
    }
    if (takes("TRACE")) {
        offerWords(completion, builtInTraceNames());
    }
    if (takes("LESSON")) {
        offerWords(completion, builtInLessonNames());
    }
    completion.takesFiles = takes("FILE") || takes("SCENARIO") || takes("TRACE") || takes("LOG") ||
                            takes("LESSON") || takes("FOLDER") ||
                            (option.names.empty() && option.choices.empty());
}

} // namespace

Completion completeWord(std::span<const CommandDescription> commands, std::span<const std::string> words) {
    const std::string& typed = words.back();
    const CommandDescription* command = &commands.front();
    const OptionDescription* awaited = nullptr;
    std::size_t arguments = 0;
    for (const std::string& word : words.first(words.size() - 1)) {
        const auto named = std::ranges::find(commands.subspan(1), word, &CommandDescription::name);
        if (awaited != nullptr) {
            awaited = nullptr;
        } else if (const OptionDescription* option = optionNamed(*command, word)) {
            awaited = option->value.empty() ? nullptr : option;
        } else if (command->name.empty() && arguments == 0 && named != commands.end()) {
            command = &*named;
        } else if (!word.starts_with("--")) {
            ++arguments;
        }
    }

    Completion completion;
    std::size_t position = 0;
    for (const OptionDescription& option : command->options) {
        if (option.names.empty() && (position++ == arguments || option.repeats) && awaited == nullptr &&
            !typed.starts_with('-')) {
            awaited = &option;
        }
    }
    if (awaited != nullptr) {
        offerValues(completion, *awaited, typed);
    } else {
        for (const OptionDescription& option : command->options) {
            if (!option.names.empty()) {
                completion.candidates.push_back({option.names.back(), option.help});
            }
        }
    }
    if (words.size() == 1) {
        for (const CommandDescription& subcommand : commands.subspan(1)) {
            completion.candidates.push_back({subcommand.name, subcommand.summary});
        }
    }
    std::erase_if(completion.candidates, [&typed](const Completion::Candidate& candidate) {
        return !candidate.word.starts_with(typed);
    });
    return completion;
}

} // namespace bouncescope
