#include "ui/features/features.h"

#include "ui/compare/compare_feature.h"
#include "ui/diagnose/diagnose_feature.h"
#include "ui/handout/handout_feature.h"
#include "ui/help/help_feature.h"
#include "ui/lessons/lessons_feature.h"
#include "ui/sweep/sweep_feature.h"
#include "ui/trace/trace_feature.h"

namespace bouncescope {

void installFeatures(MainWindow& window) {
    new CompareFeature(window);
    installSweeps(window);
    // Before other openers: it also takes a built-in name, which is no file.
    new TraceFeature(window);
    installDiagnosis(window);
    new LessonsFeature(window);
    installHandouts(window);
    installHelp(window);
}

} // namespace bouncescope
