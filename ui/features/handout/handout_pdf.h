#pragma once

#include "core/output/lesson/handout.h"

namespace bouncescope {

/// A4 pages, with the figures as vectors. For the GUI thread. Throws Cancelled.
std::string handoutPdf(const Handout& handout, const Progress& progress);

} // namespace bouncescope
