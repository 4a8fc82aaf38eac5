#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bouncescope {

struct GlossaryEntry {
    std::string id;
    std::string term;
    std::vector<std::string> words; ///< the spellings that name it, in lower case
    std::string text;               ///< plain, with `backticks` around code
};

/// The entries of resources/help/glossary.toml, sorted by term.
const std::vector<GlossaryEntry>& glossary();
/// Null if there is none.
const GlossaryEntry* findGlossaryEntry(std::string_view id);

struct GlossaryMention {
    std::size_t offset = 0;
    std::size_t length = 0;
    const GlossaryEntry* entry = nullptr;
};

/// Where plain text names an entry, in order: whole words, and the longest spelling where two fit.
std::vector<GlossaryMention> glossaryMentions(std::string_view text);

} // namespace bouncescope
