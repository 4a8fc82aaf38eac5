#include "core/output/text/glossary.h"

#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/run/scenario/toml_input.h"

#include <algorithm>

namespace bouncescope {
namespace {

std::vector<GlossaryEntry> readGlossary() {
    constexpr std::string_view path = "help/glossary.toml";
    const TomlInput input(findResource(path).value(), std::string(path));
    std::vector<GlossaryEntry> entries;
    for (const toml::table* table : input.tables(input.root(), "entry", 1000)) {
        GlossaryEntry entry{.id = (*table)["id"].value<std::string>().value(),
                            .term = (*table)["term"].value<std::string>().value(),
                            .text = (*table)["text"].value<std::string>().value()};
        if (const toml::array* words = (*table)["words"].as_array()) {
            for (const toml::node& word : *words) {
                entry.words.push_back(lowered(word.value<std::string>().value()));
            }
        } else {
            entry.words.push_back(lowered(entry.term));
        }
        entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {}, [](const GlossaryEntry& entry) { return lowered(entry.term); });
    return entries;
}

bool continuesWord(std::string_view lowerText, std::size_t offset) {
    const char letter = offset < lowerText.size() ? lowerText[offset] : ' ';
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
}

GlossaryMention longestMentionAt(std::string_view lowerText, std::size_t offset) {
    GlossaryMention longest{.offset = offset};
    for (const GlossaryEntry& entry : glossary()) {
        for (const std::string& word : entry.words) {
            if (!lowerText.substr(offset).starts_with(word)) {
                continue;
            }
            const std::size_t length =
                word.size() + (lowerText.substr(offset + word.size()).starts_with('s') ? 1 : 0);
            if (length > longest.length && !continuesWord(lowerText, offset + length)) {
                longest = {offset, length, &entry};
            }
        }
    }
    return longest;
}

} // namespace

const std::vector<GlossaryEntry>& glossary() {
    static const std::vector<GlossaryEntry> entries = readGlossary();
    return entries;
}

const GlossaryEntry* findGlossaryEntry(std::string_view id) {
    const auto found = std::ranges::find(glossary(), id, &GlossaryEntry::id);
    return found == glossary().end() ? nullptr : &*found;
}

std::vector<GlossaryMention> glossaryMentions(std::string_view text) {
    const std::string lowerText = lowered(text);
    std::vector<GlossaryMention> mentions;
    for (std::size_t offset = 0; offset < lowerText.size(); ++offset) {
        if (!continuesWord(lowerText, offset) || (offset > 0 && continuesWord(lowerText, offset - 1))) {
            continue;
        }
        if (const GlossaryMention mention = longestMentionAt(lowerText, offset); mention.entry != nullptr) {
            mentions.push_back(mention);
            offset += mention.length;
        }
    }
    return mentions;
}

} // namespace bouncescope
