#include "ui/features/features.h"

#include "ui/compare/compare_feature.h"
#include "ui/handout/handout_feature.h"
#include "ui/help/help_feature.h"
#include "ui/sweep/sweep_feature.h"

namespace bouncescope {

void installFeatures(MainWindow& window) {
    new CompareFeature(window);
    installSweeps(window);
    installHandouts(window);
    installHelp(window);
}

} // namespace bouncescope
