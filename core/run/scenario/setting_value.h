#pragma once

#include "core/run/scenario/settings.h"

namespace bouncescope {

/// Reads a count, mask, size, time or boolean as a number, within the setting's range; "auto" is
/// empty. Throws InputError.
std::optional<std::uint64_t> parseNumber(const Setting& setting, std::string_view text);
std::string spellNumber(const Setting& setting, std::optional<std::uint64_t> number);
/// Throws InputError.
std::size_t parseChoice(const Setting& setting, std::string_view text);
/// Throws InputError for a text that is too long or not text.
std::string parseText(const Setting& setting, std::string_view text);

/// What a setting takes, for the reference: "1 to 1,024", "none, mmap, loose".
std::string describeValues(const Setting& setting);

} // namespace bouncescope
