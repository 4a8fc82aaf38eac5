#include "ui/features/features.h"

#include "ui/compare/compare_feature.h"
#include "ui/diagnose/diagnose_feature.h"
#include "ui/handout/handout_feature.h"
#include "ui/help/help_feature.h"
#include "ui/sweep/sweep_feature.h"

namespace bouncescope {

void installFeatures(MainWindow& window) {
    new CompareFeature(window);
    installSweeps(window);
    installDiagnosis(window);
    installHandouts(window);
    installHelp(window);
}

} // namespace bouncescope
