#pragma once

#include "core/run/scenario/scenario.h"

#include <string>

class QImage;

namespace bouncescope {

inline constexpr Bytes largestPictureFile = 64_MiB;

void embedScenario(QImage& image, const Scenario& scenario);
/// An SVG `<metadata>` element.
std::string scenarioMetadata(const Scenario& scenario);

/// Whether the name ends in .png or .svg.
bool isPicture(const std::string& path);
/// The experiment that an exported PNG or SVG shows. Throws InputError if there is none.
Scenario scenarioInPicture(const std::string& path);

} // namespace bouncescope
