#include "core/output/files/markup.h"
#include "core/output/lesson/handout.h"

#include <fmt/format.h>

namespace bouncescope {
namespace {

constexpr std::string_view handoutHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { background: #fff; color: #1b1f27; font: 16px/1.55 "DejaVu Sans", Verdana, sans-serif; max-width: 820px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { font-size: 1.7em; line-height: 1.2; margin-bottom: .3em } h2 { font-size: 1.2em; margin: 1.8em 0 .3em } h3 { font-size: 1em }
p { margin: .55em 0 } .note { color: #596273; font-size: .82em; margin: .2em 0 } .term { font-size: .9em } .choice { margin: .2em 0 .2em 1.2em }
code, pre { font-family: "DejaVu Sans Mono", monospace; font-size: .92em } pre { background: #f2f4f7; padding: .8em; white-space: pre-wrap }
table { border-collapse: collapse; margin: .8em 0; font-size: .92em } th, td { border: 1px solid #c9ced8; padding: .3em .7em; text-align: left; vertical-align: top } th { background: #f2f4f7 }
div { overflow-x: auto } div, figure { break-inside: avoid } .stays { break-after: avoid }
.question, .answer { padding: .2em 1em; margin: .7em 0 } .question { background: #eef3fd; border-left: 4px solid #3563d4 } .answer { background: #edf8f3; border-left: 4px solid #12805f }
.room hr { border: 0; border-bottom: 1px solid #c9ced8; height: 2em; margin: 0 }
figure { margin: 1em 0; border: 1px solid #c9ced8 } figure > svg { display: block; width: 100%; height: auto }
@media print { body { font-size: 10.5pt; margin: 0 } }
</style>
)";

} // namespace

std::string handoutPage(const Handout& handout,
                        const std::function<std::string(const HandoutFigure&)>& draw) {
    std::string page =
        std::string(handoutHead) + "<title>" + escapedMarkup(handout.title) + "</title></head><body>\n";
    for (const HandoutPart& part : handout.parts) {
        const auto addBlock = [&](const std::string& look, const std::string& html) {
            page +=
                fmt::format("<div class=\"{}{}\">{}</div>\n", look, part.staysWithNext ? " stays" : "", html);
        };
        switch (part.look) {
        case HandoutPart::Look::Text:
            addBlock("text", part.html);
            break;
        case HandoutPart::Look::Question:
            addBlock("question", part.html);
            break;
        case HandoutPart::Look::Answer:
            addBlock("answer", part.html);
            break;
        case HandoutPart::Look::WritingRoom:
            addBlock("room", part.html + "<hr><hr>");
            break;
        case HandoutPart::Look::Figure:
            page += "<figure>" + draw(part.figure) + "</figure>\n";
            break;
        }
    }
    return page + "</body></html>\n";
}

} // namespace bouncescope
