#pragma once

#include "core/analysis/sizing/sizing.h"
#include "core/output/text/text_table.h"

#include <nlohmann/json.hpp>

namespace bouncescope {

/// "swiotlb=4096,force (8 MiB)", "No size will do"
std::string sizingHeadline(const Sizing& sizing);
/// Why, in a few sentences.
std::string sizingReason(const Sizing& sizing);
/// A heading row, then a row for each pool tried. The last column says what is special about a row.
TextRows sizingTable(const Sizing& sizing);
std::string sizingText(const Sizing& sizing);
nlohmann::ordered_json toJson(const Sizing& sizing);

} // namespace bouncescope
