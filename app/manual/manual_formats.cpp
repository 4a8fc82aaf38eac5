#include "app/manual/manual.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouncescope {
namespace {

std::string roffText(std::string_view text) {
    std::string roff = "\\&";
    bool inCode = false;
    for (const char letter : text) {
        if (letter == '`') {
            inCode = !inCode;
            roff += inCode ? "\\fB" : "\\fR";
        } else if (letter == '\\') {
            roff += "\\e";
        } else if (letter == '-') {
            roff += "\\-";
        } else if (letter == '\'') {
            roff += "\\(aq";
        } else {
            roff += letter;
        }
    }
    return roff + '\n';
}

std::string inCapitals(std::string text) {
    std::ranges::transform(text, text.begin(), [](char letter) {
        return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    });
    return text;
}

std::string markdownCell(std::string_view text) {
    std::string cell;
    for (const char letter : text) {
        cell += letter == '|' ? std::string("\\|") : std::string(1, letter);
    }
    return cell;
}

} // namespace

std::string manualAsManPage(std::span<const ManualSection> sections, std::string_view version) {
    std::string page = fmt::format(".TH BOUNCESCOPE 1 \"\" \"bouncescope {}\"\n.nh\n.ad l\n.SH NAME\n"
                                   "bouncescope \\- make Linux's DMA bounce buffering (swiotlb) visible\n",
                                   version);
    for (const ManualSection& section : sections) {
        page += section.isCommand ? ".SS " + section.title + '\n' : ".SH " + inCapitals(section.title) + '\n';
        for (const std::string& line : section.code) {
            page += roffText('`' + line + '`') + ".br\n";
        }
        for (const std::string& paragraph : section.paragraphs) {
            page += ".PP\n" + roffText(paragraph);
        }
        for (const ManualSection::List& list : section.lists) {
            if (&list != &section.lists.front()) {
                page += ".PP\n" + roffText(list.heading + "s:");
            }
            for (const ManualSection::Item& item : list.items) {
                page += ".TP\n" + roffText('`' + item.name + '`') + roffText(item.text);
            }
        }
    }
    return page;
}

std::string manualAsMarkdown(std::span<const ManualSection> sections) {
    constexpr std::size_t lineLength = 110;
    std::string page = "# The command line\n\n`bouncescope manual --markdown` prints this page, and "
                       "`man bouncescope` shows the same.\n";
    for (const ManualSection& section : sections) {
        page += fmt::format("\n{} {}\n{}", section.isCommand ? "###" : "##", section.title,
                            section.code.empty() ? "" : "\n");
        for (const std::string& line : section.code) {
            page += "    " + line + '\n';
        }
        for (const std::string& paragraph : section.paragraphs) {
            page += '\n' + wrapped(paragraph, lineLength) + '\n';
        }
        for (const ManualSection::List& list : section.lists) {
            page += fmt::format("\n| {} | meaning |\n|---|---|\n", list.heading);
            for (const ManualSection::Item& item : list.items) {
                page += fmt::format("| `{}` | {} |\n", markdownCell(item.name), markdownCell(item.text));
            }
        }
    }
    return page;
}

} // namespace bouncescope
