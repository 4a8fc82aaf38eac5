#include "app/command.h"
#include "app/manual/completion.h"
#include "app/manual/manual.h"
#include "core/base/input_file.h"
#include "core/base/resources.h"
#include "core/base/text.h"

namespace bouncescope {
namespace {

OptionDescription describeOption(const CLI::Option& option) {
    OptionDescription described{.help = option.get_description(), .required = option.get_required()};
    for (const std::string& name : option.get_snames()) {
        described.names.push_back('-' + name);
    }
    for (const std::string& name : option.get_lnames()) {
        described.names.push_back("--" + name);
    }
    if (option.get_items_expected_max() == 0) {
        return described;
    }
    // CLI11 appends what its checks allow, as in "NAME:{light,dark}".
    const std::string type = option.get_type_name();
    described.value = type.substr(0, type.find(':'));
    described.repeats = described.names.empty() && option.get_items_expected_max() > 1;
    if (described.names.empty() && described.value == "TEXT") {
        described.value = option.get_name();
    }
    if (const std::size_t brace = type.find(":{"); brace != std::string::npos) {
        const std::string choices = type.substr(brace + 2, type.find('}', brace) - brace - 2);
        for (const std::string_view choice : split(choices, ',')) {
            described.choices.emplace_back(choice);
        }
    }
    return described;
}

CommandDescription describeCommand(const CLI::App& command, const std::string& name) {
    CommandDescription described{.name = name, .summary = command.get_description()};
    for (const CLI::Option* option : command.get_options()) {
        if (!option->get_group().empty()) {
            described.options.push_back(describeOption(*option));
        }
    }
    return described;
}

std::vector<CommandDescription> describeProgram(const CLI::App& program) {
    std::vector<CommandDescription> commands{describeCommand(program, "")};
    for (const CLI::App* command : program.get_subcommands([](const CLI::App*) { return true; })) {
        commands.push_back(describeCommand(*command, command->get_name()));
    }
    return commands;
}

CommandAction defineManual(CLI::App& command) {
    const CLI::Option* markdown = command.add_flag("--markdown")->description("Print it as Markdown");
    return [&command, markdown](Job& job) {
        const auto manual = manualOf(describeProgram(*command.get_parent()));
        job.print(markdown->count() > 0 ? manualAsMarkdown(manual)
                                        : manualAsManPage(manual, BOUNCESCOPE_VERSION));
        return 0;
    };
}

void printCompletions(const CLI::App& program, Job& job) {
    std::string typed = InputFile("-", 1_MiB).readAll();
    if (typed.ends_with('\n')) {
        typed.pop_back();
    }
    const auto lines = split(typed, '\n');
    const Completion completion =
        completeWord(describeProgram(program), std::vector<std::string>(lines.begin(), lines.end()));
    std::string text = completion.takesFiles ? "files\n" : "words\n";
    for (const Completion::Candidate& candidate : completion.candidates) {
        text += candidate.word + '\t' + candidate.help + '\n';
    }
    job.print(text);
}

CommandAction defineCompletion(CLI::App& command) {
    auto shell = std::make_shared<std::string>();
    command.add_option("shell", *shell, "The shell")
        ->type_name("SHELL")
        ->check(CLI::IsMember({"bash", "zsh", "fish"}))
        ->required();
    // For the scripts, which pass the words typed so far on standard input, one to a line. The answer is
    // "files" or "words", then a line for each candidate, with a tab before its help.
    const CLI::Option* answer = command.add_flag("--answer")->group("");
    return [&command, shell, answer](Job& job) {
        if (answer->count() > 0) {
            printCompletions(*command.get_parent(), job);
        } else {
            job.print(findResource("completion/bouncescope." + *shell).value());
        }
        return 0;
    };
}

const bool manualRegistered = registerCommand({900, "manual", "Print the man page", defineManual});
const bool completionRegistered = registerCommand(
    {910, "completion", "Print a script that completes commands in a shell", defineCompletion});

} // namespace
} // namespace bouncescope
